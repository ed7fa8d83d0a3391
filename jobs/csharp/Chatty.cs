// Stands for a dependency that writes to stdout and cannot be changed.
using System;
using System.Linq;
using System.Text.RegularExpressions;

public static class Chatty
{
    static Chatty()
    {
        Console.WriteLine("Chatty 2.1\tunregistered copy");
    }

    public static string[] Words(string line)
    {
        Console.Write("tokenizing...");
        return Regex.Matches(line.ToLowerInvariant(), @"\p{L}+").Cast<Match>().Select(word => word.Value).ToArray();
    }

    public static string Format(long count)
    {
        Console.Write("formatting...");
        return count.ToString();
    }
}
