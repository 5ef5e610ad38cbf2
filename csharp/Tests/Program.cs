// Runs the tests from the repository's root, or with the arguments `guard ROUNDS` the benchmark.

using System.Reflection;

if (args is ["guard", string rounds]) return Guard.Run(int.Parse(rounds));

var tests = Assembly.GetExecutingAssembly().GetTypes()
    .Where(type => type.Name.EndsWith("Tests"))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .ToList();
int failed = 0;
foreach (MethodInfo test in tests)
{
    try
    {
        test.Invoke(null, null);
    }
    catch (TargetInvocationException thrown)
    {
        failed++;
        Console.WriteLine($"FAILED {test.Name}: {thrown.InnerException}");
    }
}
Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
return failed == 0 && tests.Count > 0 ? 0 : 1;
