"""Stands in for a desktop's settings portal on the given bus. Each line of input is a new colour scheme, by number."""

import sys

from gi.repository import Gio, GLib

NAME, PATH, SETTINGS = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings"
KEY = ("org.freedesktop.appearance", "color-scheme")
INTERFACE = f"""<node><interface name="{SETTINGS}">
  <method name="Read"><arg type="s" direction="in"/><arg type="s" direction="in"/><arg type="v" direction="out"/></method>
</interface></node>"""

scheme = GLib.Variant("u", int(sys.argv[2]))


def read(_bus, _sender, _path, _interface, _method, arguments, call):
    if arguments.unpack() == KEY:
        call.return_value(GLib.Variant("(v)", (GLib.Variant("v", scheme),)))
    else:
        call.return_dbus_error("org.freedesktop.portal.Error.NotFound", "There is no such setting.")


def change(*_):
    global scheme
    scheme = GLib.Variant("u", int(sys.stdin.readline() or sys.exit()))
    bus.emit_signal(None, PATH, SETTINGS, "SettingChanged", GLib.Variant("(ssv)", (*KEY, scheme)))
    return True


flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
bus = Gio.DBusConnection.new_for_address_sync(sys.argv[1], flags, None, None)
bus.register_object(PATH, Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], read)
Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE, lambda *_: print("ready", flush=True), None)
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, change)
GLib.MainLoop().run()
