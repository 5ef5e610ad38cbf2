using System;
using System.Collections.Generic;
using System.IO;

namespace Spinney
{
    /// <summary>Runs one of the game's classes over native blocks.</summary>
    internal abstract unsafe class Binding
    {
        /// <summary>Serves the agents from <paramref name="next"/> on, and leaves it at any that throws.</summary>
        public abstract void Run(Roster roster, Visit* visit, ref int next);

        // Only actions with state are registered with the callbacks that lead to these.
        public virtual void End(Roster roster, Visit* visit, ref int next) => throw new NotSupportedException();
        public virtual void Free(spinney_state* state) => throw new NotSupportedException();
        public virtual byte[] Save(spinney_state* state) => throw new NotSupportedException();
        public virtual void Load(spinney_saved* saved) => throw new NotSupportedException();
    }

    internal sealed unsafe class ConditionBinding<TAgent> : Binding
    {
        readonly Condition<TAgent> condition;

        public ConditionBinding(Condition<TAgent> condition) => this.condition = condition;

        public override void Run(Roster roster, Visit* visit, ref int next)
        {
            TAgent[] agents = ((Roster<TAgent>)roster).Agents;
            spinney_block* block = visit->Block;
            for (int i = next; i < (int)block->count; next = ++i)
                block->holds[i] = condition.Check(agents[(int)block->data[i]], new Look(visit, i));
        }
    }

    internal sealed unsafe class QueryBinding<TAgent, TResult> : Binding
    {
        readonly Query<TAgent, TResult> query;
        /// <summary>The same object if it gives a float, which then needs no native call for each agent.</summary>
        readonly Query<TAgent, float>? evaluator;

        public QueryBinding(Query<TAgent, TResult> query) => (this.query, evaluator) = (query, query as Query<TAgent, float>);

        public override void Run(Roster roster, Visit* visit, ref int next)
        {
            TAgent[] agents = ((Roster<TAgent>)roster).Agents;
            spinney_block* block = visit->Block;
            for (int i = next; i < (int)block->count; next = ++i)
            {
                TAgent agent = agents[(int)block->data[i]];
                if (evaluator != null) block->scores[i] = evaluator.Evaluate(agent, new Look(visit, i));
                else Answer(block, i, query.Evaluate(agent, new Look(visit, i)));
            }
        }

        static void Answer(spinney_block* block, int index, TResult result)
        {
            using var native = new NativeValue(Types.Of<TResult>().Write(result));
            SpinneyException.Check(Native.spinney_block_answer(block, (nuint)index, native.Raw));
        }
    }

    internal sealed unsafe class StatelessBinding<TAgent> : Binding
    {
        readonly StatelessAction<TAgent> action;

        public StatelessBinding(StatelessAction<TAgent> action) => this.action = action;

        public override void Run(Roster roster, Visit* visit, ref int next)
        {
            TAgent[] agents = ((Roster<TAgent>)roster).Agents;
            spinney_block* block = visit->Block;
            for (int i = next; i < (int)block->count; next = ++i)
                block->statuses[i] = (byte)action.Update(agents[(int)block->data[i]], new Act(visit, i));
        }
    }

    /// <summary>A run's native state is the number of its object in a pool, from 1.</summary>
    internal sealed unsafe class ActionBinding<TAgent> : Binding
    {
        readonly Func<ActionTask<TAgent>> make;
        readonly Stack<int> idle = new Stack<int>();
        /// <summary>Crowds on other threads read this without the lock, as an entry never changes.</summary>
        volatile ActionTask<TAgent>[] pool = new ActionTask<TAgent>[4];
        int made;

        public ActionBinding(Func<ActionTask<TAgent>> make)
        {
            this.make = make;
            idle.Push(Take());
        }

        /// <summary>Shows whether the action is saved.</summary>
        public ActionTask<TAgent> Sample => pool[1];

        int Take()
        {
            lock (idle)
                if (idle.Count > 0) return idle.Pop();
            ActionTask<TAgent> action = make() ?? throw new InvalidOperationException("An action's factory gave null.");
            lock (idle)
            {
                if (made > 0 && ReferenceEquals(action, pool[made]))
                    throw new InvalidOperationException("An action's factory must make a new object each time.");
                ActionTask<TAgent>[] grown = pool;
                if (++made == grown.Length) Array.Resize(ref grown, 2 * made);
                grown[made] = action;
                pool = grown;
                return made;
            }
        }

        public override void Free(spinney_state* state)
        {
            lock (idle) idle.Push((int)state->number);
            state->number = 0;
        }

        public override void Run(Roster roster, Visit* visit, ref int next)
        {
            TAgent[] agents = ((Roster<TAgent>)roster).Agents;
            spinney_block* block = visit->Block;
            for (int i = next; i < (int)block->count; next = ++i)
            {
                TAgent agent = agents[(int)block->data[i]];
                spinney_state* state = block->states + i;
                if (block->starting[i])
                {
                    state->number = (ulong)Take();
                    pool[state->number].Start(agent, new Act(visit, i));
                }
                block->statuses[i] = (byte)pool[state->number].Update(agent, new Act(visit, i));
            }
        }

        public override void End(Roster roster, Visit* visit, ref int next)
        {
            TAgent[] agents = ((Roster<TAgent>)roster).Agents;
            spinney_block* block = visit->Block;
            for (int i = next; i < (int)block->count; next = ++i)
            {
                spinney_state* state = block->states + i;
                // Its factory threw.
                if (state->number == 0) continue;
                pool[state->number].End(agents[(int)block->data[i]], new Act(visit, i), (Ending)block->ending);
                // Native code would free it too, but with one more call for each agent.
                Free(state);
            }
        }

        public override byte[] Save(spinney_state* state)
        {
            var bytes = new MemoryStream();
            using (var writer = new BinaryWriter(bytes)) ((SavedAction<TAgent>)pool[state->number]).Save(writer);
            return bytes.ToArray();
        }

        public override void Load(spinney_saved* saved)
        {
            saved->state.number = (ulong)Take();
            var action = (SavedAction<TAgent>)pool[saved->state.number];
            byte[] bytes = new ReadOnlySpan<byte>(saved->bytes, (int)saved->size).ToArray();
            // The action could keep the function, which must then not reach native memory.
            spinney_saved* lent = saved;
            ulong? Remap(ulong entity)
            {
                if (lent == null) throw new InvalidOperationException("`remap` works only during `Load`.");
                spinney_value moved;
                SpinneyException.Check(Native.spinney_saved_remap(lent, entity, &moved));
                return Types.Entity(&moved);
            }
            try { saved->afresh = !action.Load(new BinaryReader(new MemoryStream(bytes)), saved->version, Remap); }
            finally { lent = null; }
        }
    }
}
