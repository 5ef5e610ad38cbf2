using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Spinney
{
    /// <summary>One native call that may run tasks. It holds what they throw until native code has returned.</summary>
    internal readonly unsafe ref struct CrowdCall
    {
        /// <summary>The first exception of this thread's innermost call.</summary>
        [ThreadStatic] static ExceptionDispatchInfo? thrown;

        readonly Handle<spinney_crowd>.Lease lease;
        readonly GCHandle roster;
        /// <summary>That of the call whose task is making this one.</summary>
        readonly ExceptionDispatchInfo? outer;

        public CrowdCall(Handle<spinney_crowd> crowd, Roster roster)
        {
            lease = crowd.Use();
            this.roster = GCHandle.Alloc(roster);
            outer = thrown;
            thrown = null;
        }

        public spinney_crowd* Crowd => lease.Pointer;

        public void* World => Callbacks.Pointer(roster);

        public static void Keep(Exception exception) => thrown ??= ExceptionDispatchInfo.Capture(exception);

        /// <summary>Throws what a task threw, or else the call's own error.</summary>
        public void Finish(int result)
        {
            try { Callbacks.CheckCaused(result); }
            catch (SpinneyException) when (thrown != null) { }
            thrown?.Throw();
        }

        public void Dispose()
        {
            thrown = outer;
            roster.Free();
            lease.Dispose();
        }
    }
}
