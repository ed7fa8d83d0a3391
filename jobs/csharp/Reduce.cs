// Chatty prints between a record's key and its value, which a prefix could not repair.
// So this program writes its records to the path that streamkit names.
using System;
using System.IO;
using System.Text;

static class Reduce
{
    static void Main()
    {
        Console.InputEncoding = new UTF8Encoding(false);
        var path = Environment.GetEnvironmentVariable("STREAMKIT_RECORDS");
        using (var records = new StreamWriter(new FileStream(path, FileMode.Open, FileAccess.Write)))
        {
            var fields = Console.ReadLine()?.Split('\t');
            while (fields != null)
            {
                var word = fields[0];
                long total = 0;
                records.Write(word + "\t");
                for (; fields?[0] == word; fields = Console.ReadLine()?.Split('\t'))
                    total += long.Parse(fields[1]);
                records.WriteLine(Chatty.Format(total));
            }
        }
    }
}
