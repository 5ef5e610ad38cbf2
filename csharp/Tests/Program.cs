// Runs the tests from the repository's root, or with the argument `guard` the benchmark.

using System.Reflection;

if (args is ["guard"]) return Guard.Run();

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
