using System;
using System.Numerics;
using static Spinney.SpinneyException;

namespace Spinney
{
    /// <summary>How a shape on the debugger's map looks. With no color it is outlined in gray.</summary>
    public struct ShapeStyle
    {
        /// <summary>0xRRGGBBAA, or 0 for none. It is also the color of text.</summary>
        public uint Fill { get; set; }

        /// <summary>0xRRGGBBAA, or 0 for none.</summary>
        public uint Stroke { get; set; }

        /// <summary>Whether the outline is broken into dashes.</summary>
        public bool Dashed { get; set; }

        /// <summary>The name of the crowd of <see cref="Agent"/>, which a click on the shape then selects.</summary>
        public string? Crowd { get; set; }

        /// <summary>See <see cref="Crowd"/>.</summary>
        public AgentId Agent { get; set; }
    }

    /// <summary>Serves the debugger on the loopback address until it is disposed. One call at a time may use it.</summary>
    public sealed unsafe class LiveLink : IDisposable
    {
        readonly Handle<spinney_link> handle;

        /// <summary>Opens a link.</summary>
        /// <param name="port">0 picks a free one.</param>
        /// <param name="title">The game's name, for the top of the page.</param>
        /// <param name="edit">A <c>.bt</c> file or a folder that the page may edit, which reloads the crowds on each save.</param>
        public LiveLink(ushort port = 0, string? title = null, string? edit = null)
        {
            int Make(spinney_link** made)
            {
                using var name = Utf8.Optional(title, nameof(title));
                using var path = Utf8.Optional(edit, nameof(edit));
                return Native.spinney_link_open(port, name.Pointer, path.Pointer, made);
            }
            handle = new Handle<spinney_link>(Make, Native.spinney_link_free);
            using var link = handle.Use();
            byte* url;
            Check(Native.spinney_link_url(link.Pointer, &url));
            Url = Utf8.Read(url);
        }

        /// <summary>The address to open in a browser. Whoever has it can steer the game.</summary>
        public string Url { get; }

        /// <summary>Shows a crowd under a name, and applies the page's changes to it. Call it on each frame, before the tick.</summary>
        /// <returns>False while the page has the game paused: don't tick then.</returns>
        public bool Frame<TAgent>(string name, Crowd<TAgent> crowd)
        {
            using var link = handle.Use();
            using var text = new Utf8(name, nameof(name));
            using var call = (crowd ?? throw new ArgumentNullException(nameof(crowd))).Call();
            bool mayRun;
            call.Finish(Native.spinney_link_frame(link.Pointer, text.Pointer, call.Crowd, call.World, &mayRun));
            return mayRun;
        }

        /// <summary>Takes a crowd off the page, and frees its history.</summary>
        public void Forget(string name)
        {
            using var link = handle.Use();
            using var text = new Utf8(name, nameof(name));
            Check(Native.spinney_link_forget(link.Pointer, text.Pointer));
        }

        /// <summary>Adds a circle for the next <see cref="Draw"/>. The map is in the game's units, with y up.</summary>
        public void AddCircle(Vector2 center, float radius, ShapeStyle style = default) =>
            Add(Native.SPINNEY_CIRCLE, stackalloc[] { center }, style, radius);

        /// <summary>Adds a line for the next <see cref="Draw"/>.</summary>
        public void AddLine(Vector2 from, Vector2 to, ShapeStyle style = default) =>
            Add(Native.SPINNEY_LINE, stackalloc[] { from, to }, style);

        /// <summary>Adds a closed outline for the next <see cref="Draw"/>.</summary>
        public void AddPolygon(ReadOnlySpan<Vector2> points, ShapeStyle style = default) =>
            Add(Native.SPINNEY_POLYGON, points, style);

        /// <summary>Adds a line of text for the next <see cref="Draw"/>.</summary>
        public void AddText(Vector2 center, string text, ShapeStyle style = default) =>
            Add(Native.SPINNEY_TEXT, stackalloc[] { center }, style, text: text);

        /// <summary>Puts the added shapes on the map: as the part that moves, after each tick, or as the backdrop.</summary>
        public void Draw(bool backdrop = false)
        {
            using var link = handle.Use();
            Check(Native.spinney_link_draw(link.Pointer, backdrop));
        }

        /// <summary>Takes the oldest click on the map that selected no agent, if there is one.</summary>
        public Vector2? TakeClick()
        {
            using var link = handle.Use();
            spinney_value click;
            Check(Native.spinney_link_take_click(link.Pointer, &click));
            return click.type == Native.SPINNEY_NONE ? (Vector2?)null : Types.Of<Vector2>().Read(&click);
        }

        /// <summary>Stops serving.</summary>
        public void Dispose() => handle.Dispose();

        void Add(uint form, ReadOnlySpan<Vector2> points, ShapeStyle style, float radius = 0, string? text = null)
        {
            using var link = handle.Use();
            using var words = Utf8.Optional(text, nameof(text));
            using var crowd = Utf8.Optional(style.Crowd, nameof(style));
            fixed (Vector2* start = points)
            {
                var shape = new spinney_shape
                {
                    size = (nuint)sizeof(spinney_shape),
                    form = form,
                    points = (float*)start,
                    point_count = (nuint)points.Length,
                    radius = radius,
                    text = words.Pointer,
                    fill = style.Fill,
                    stroke = style.Stroke,
                    dashed = style.Dashed,
                    crowd = crowd.Pointer,
                    agent = style.Agent.Bits,
                };
                Check(Native.spinney_link_add_shape(link.Pointer, &shape));
            }
        }
    }
}
