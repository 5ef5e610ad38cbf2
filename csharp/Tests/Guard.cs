using System.Diagnostics;

/// <summary>The <c>guard</c> benchmark through C# classes: 10,000 agents for 300 ticks.</summary>
static class Guard
{
    const int Agents = 10_000, Ticks = 300;
    const uint Checksum = 0xaefc0841;

    sealed class Soldier
    {
        public float Grenade, Health, Target, Noise;
        public uint Ammo = 30, Reloading, Sum;

        public void Sense(ulong hash) =>
            (Grenade, Health, Target, Noise) = ((byte)(hash >> 8), (byte)(hash >> 16), (byte)(hash >> 24), (byte)(hash >> 32));

        public Status Work(uint number)
        {
            Sum = Sum * 31 + number;
            return Status.Running;
        }
    }

    sealed class NearGrenade : Condition<Soldier>
    {
        public override bool Check(Soldier soldier, Look look) => soldier.Grenade < 16;
    }

    sealed class LowHealth : Condition<Soldier>
    {
        public override bool Check(Soldier soldier, Look look) => soldier.Health < 32;
    }

    sealed class TargetInRange : Condition<Soldier>
    {
        public override bool Check(Soldier soldier, Look look) => soldier.Target < 96;
    }

    sealed class HasAmmo : Condition<Soldier>
    {
        public override bool Check(Soldier soldier, Look look) => soldier.Ammo > 0;
    }

    sealed class HeardNoise : Condition<Soldier>
    {
        public override bool Check(Soldier soldier, Look look) => soldier.Noise < 64;
    }

    sealed class Plain(uint number) : ActionTask<Soldier>
    {
        public override Status Update(Soldier soldier, Act act) => soldier.Work(number);
    }

    sealed class Shoot : ActionTask<Soldier>
    {
        public override Status Update(Soldier soldier, Act act)
        {
            soldier.Ammo--;
            return soldier.Work(3);
        }
    }

    sealed class Reload : ActionTask<Soldier>
    {
        public override Status Update(Soldier soldier, Act act)
        {
            if (++soldier.Reloading == 10) (soldier.Reloading, soldier.Ammo) = (0, 30);
            return soldier.Work(4);
        }
    }

    /// <summary>SplitMix64.</summary>
    static ulong Mix(ulong z)
    {
        z += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        return z ^ z >> 31;
    }

    /// <summary>Prints one line of JSON with the median tick, and fails unless the checksum is that of the other engines.</summary>
    public static int Run()
    {
        using var crowd = NewCrowd<Soldier>(File.ReadAllText("crates/bench/src/guard/guard.bt"), tasks =>
        {
            tasks.Condition("near_grenade", new NearGrenade());
            tasks.Condition("low_health", new LowHealth());
            tasks.Condition("target_in_range", new TargetInRange());
            tasks.Condition("has_ammo", new HasAmmo());
            tasks.Condition("heard_noise", new HeardNoise());
            tasks.Action("evade", () => new Plain(1));
            tasks.Action("flee", () => new Plain(2));
            tasks.Action("shoot", () => new Shoot());
            tasks.Action("reload", () => new Reload());
            tasks.Action("investigate", () => new Plain(5));
            tasks.Action("patrol", () => new Plain(6));
        });
        var soldiers = new Soldier[Agents];
        for (uint i = 0; i < Agents; i++)
        {
            crowd.Spawn(soldiers[i] = new Soldier());
            soldiers[i].Sense(Mix(i));
        }

        var times = new double[Ticks];
        for (ulong tick = 0; tick < Ticks; tick++)
        {
            for (uint i = 0; i < Agents; i++)
            {
                ulong hash = Mix((tick + 1) << 32 | i);
                if ((hash & 31) == 0) soldiers[i].Sense(hash);
            }
            long start = Stopwatch.GetTimestamp();
            crowd.Tick(1.0 / 64);
            times[tick] = Stopwatch.GetElapsedTime(start).TotalNanoseconds;
        }
        Array.Sort(times);
        uint checksum = soldiers.Aggregate(0u, (sum, soldier) => sum * 31 + soldier.Sum);
        Console.WriteLine($$"""{"engine":"csharp","ns_per_agent_tick":{{times[Ticks / 2] / Agents:F2}},"checksum":"{{checksum:x8}}"}""");
        return checksum == Checksum ? 0 : 1;
    }
}
