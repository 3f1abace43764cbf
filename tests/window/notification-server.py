"""Stands in for a desktop's notification service on the given bus, and prints each notification as a line of JSON."""

import json
import sys

from gi.repository import Gio, GLib

NAME = "org.freedesktop.Notifications"
INPUTS = "".join(f'<arg type="{kind}" direction="in"/>' for kind in ["s", "u", "s", "s", "s", "as", "a{sv}", "i"])
INTERFACE = f"""<node><interface name="{NAME}">
  <method name="Notify">{INPUTS}<arg type="u" direction="out"/></method>
</interface></node>"""


def notify(_bus, _sender, _path, _interface, _method, arguments, call):
    shown = {"title": arguments[3], "body": arguments[4], "icon": arguments[2], "urgency": arguments[6].get("urgency")}
    print(json.dumps(shown), flush=True)
    call.return_value(GLib.Variant("(u)", (1,)))


flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
bus = Gio.DBusConnection.new_for_address_sync(sys.argv[1], flags, None, None)
bus.register_object("/org/freedesktop/Notifications", Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], notify)
Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE, lambda *_: print("ready", flush=True), None)
GLib.MainLoop().run()
