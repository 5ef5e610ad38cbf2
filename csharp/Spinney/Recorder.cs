using System;
using static Spinney.SpinneyException;

namespace Spinney
{
    /// <summary>Records chosen agents of any crowds, for <c>spinney why</c> and <c>spinney view</c>. Threads may share it.</summary>
    public sealed unsafe class Recorder : IDisposable
    {
        internal readonly Handle<spinney_recorder> Handle;

        Recorder(Handle<spinney_recorder>.Make make) => Handle = new Handle<spinney_recorder>(make, Native.spinney_recorder_free);

        /// <summary>Writes each tick to a file, replacing any that is there.</summary>
        public static Recorder ToFile(string path) => new Recorder(made =>
        {
            using var text = new Utf8(path, nameof(path));
            return Native.spinney_recorder_to_file(text.Pointer, made);
        });

        /// <summary>Keeps the newest ticks that fit in about this many bytes of memory.</summary>
        public static Recorder InMemory(int bytes) => bytes >= 0
            ? new Recorder(made => Native.spinney_recorder_in_memory((nuint)bytes, made))
            : throw new ArgumentOutOfRangeException(nameof(bytes));

        /// <summary>What a recorder in memory holds, as the bytes of a recording.</summary>
        public byte[] Export()
        {
            using var recorder = Handle.Use();
            using var file = NativeBuffer.New();
            Check(Native.spinney_recorder_export(recorder.Pointer, file.Pointer));
            return file.Bytes.ToArray();
        }

        /// <summary>Writes what has happened since the last tick. It throws if any write has failed.</summary>
        public void Flush()
        {
            using var recorder = Handle.Use();
            Check(Native.spinney_recorder_flush(recorder.Pointer));
        }

        /// <summary>Frees this handle. Its crowds go on recording.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
