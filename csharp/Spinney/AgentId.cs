using System;

namespace Spinney
{
    /// <summary>Names one agent of one crowd. Once the agent is gone its id is an error for good.</summary>
    public readonly struct AgentId : IEquatable<AgentId>
    {
        /// <summary>Undoes <see cref="Bits"/>.</summary>
        public AgentId(ulong bits) => Bits = bits;

        /// <summary>In place of an agent, where a method says so: the whole crowd.</summary>
        public static AgentId All => new AgentId(Native.SPINNEY_ALL);

        /// <summary>The id as one number, for a game's saves.</summary>
        public ulong Bits { get; }

        /// <summary>The agent's slot in its crowd, which is the number that the debugger shows.</summary>
        public int Index => (int)Bits;

        /// <inheritdoc/>
        public bool Equals(AgentId other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object? other) => other is AgentId id && Equals(id);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => this == All ? "all agents" : $"agent {Index}";

        /// <summary>Whether they name one agent.</summary>
        public static bool operator ==(AgentId left, AgentId right) => left.Equals(right);

        /// <summary>Whether they name different agents.</summary>
        public static bool operator !=(AgentId left, AgentId right) => !left.Equals(right);
    }

    /// <summary>How an agent's root stands.</summary>
    public enum AgentStatus
    {
        /// <summary>Its root is running.</summary>
        Running = Native.SPINNEY_RUNNING,
        /// <summary>Its root succeeded.</summary>
        Success = Native.SPINNEY_SUCCESS,
        /// <summary>Its root failed.</summary>
        Failure = Native.SPINNEY_FAILURE,
        /// <summary>It was stopped before it ended.</summary>
        Aborted = Native.SPINNEY_ABORTED,
        /// <summary>It has not ticked since it was spawned or restarted.</summary>
        Idle = Native.SPINNEY_IDLE,
    }

    /// <summary>A key to a file-level variable, from <see cref="Tasks{TAgent}.Var{T}"/>. It outlasts a reload.</summary>
    public readonly struct Var<T>
    {
        internal readonly ulong Key;

        internal Var(ulong key) => Key = key;
    }
}
