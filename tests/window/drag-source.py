"""A small window that the given files can be dragged out of, as from a file manager."""

import pathlib
import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

uris = [pathlib.Path(path).as_uri() for path in sys.argv[1:]]
files = Gtk.Button(label="files")
files.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
files.drag_source_add_uri_targets()
files.connect("drag-data-get", lambda _widget, _context, data, _info, _time: data.set_uris(uris))
files.connect("drag-end", Gtk.main_quit)
window = Gtk.Window(title="drag-source", child=files, default_width=100, default_height=100)
window.move(1480, 0)
window.show_all()
Gtk.main()
