// Marks each record with a prefix, and writes it in one call so that no noise can land inside it.
using System;
using System.Text;

static class Map
{
    static void Main()
    {
        Console.InputEncoding = Console.OutputEncoding = new UTF8Encoding(false);
        for (string line; (line = Console.ReadLine()) != null;)
            foreach (var word in Chatty.Words(line))
                Console.WriteLine("@@" + word + "\t1");
    }
}
