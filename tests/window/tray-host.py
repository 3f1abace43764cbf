"""Stands in for a desktop's tray on the given bus. Each line of input is a JSON array that names one of the functions
below and its arguments, and is answered with a line of JSON."""

import base64
import json
import sys

from gi.repository import Gio, GLib

NAME, PATH = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"
INTERFACE = f"""<node><interface name="{NAME}">
  <method name="RegisterStatusNotifierItem"><arg type="s" direction="in"/></method>
  <property name="IsStatusNotifierHostRegistered" type="b" access="read"/>
</interface></node>"""

owners = []
has_panel = True


def call(owner, path, interface, method, signature, *arguments):
    reply = bus.call_sync(owner, path, interface, method, GLib.Variant(signature, arguments), None, 0, -1, None)
    return reply.unpack()


def get(owner, name):
    item = "org.kde.StatusNotifierItem"
    return call(owner, "/StatusNotifierItem", "org.freedesktop.DBus.Properties", "Get", "(ss)", item, name)[0]


def call_menu(owner, *request):
    return call(owner, get(owner, "Menu"), "com.canonical.dbusmenu", *request)


def entry(number, facts, children):
    image = base64.b64encode(bytes(facts.get("icon-data", []))).decode()
    return {**facts, "icon-data": image, "id": number, "children": [entry(*child) for child in children]}


def icons():
    found = []
    for owner in owners:
        try:
            facts = {name: get(owner, name) for name in ["Title", "Status", "IconName", "XAyatanaLabel", "ToolTip"]}
            menu = entry(*call_menu(owner, "GetLayout", "(iias)", 0, -1, [])[1])["children"]
            found.append({**facts, "owner": owner, "menu": menu})
        except GLib.Error:
            pass  # It has left the bus.
    return found


def pixmaps(owner):
    found = get(owner, "IconPixmap")
    return [{"size": width, "argb": base64.b64encode(bytes(data)).decode()} for width, _, data in found]


def click(owner, number):
    call_menu(owner, "Event", "(isvu)", number, "clicked", GLib.Variant("i", 0), 0)


def open_menu(owner):
    call_menu(owner, "AboutToShow", "(i)", 0)


def set_panel(is_there):
    global has_panel
    has_panel = is_there
    bus.emit_signal(None, PATH, NAME, "StatusNotifierHost" + ("Registered" if is_there else "Unregistered"), None)


def set_dark(is_dark):
    """What the settings portal says when the user changes the theme."""
    change = GLib.Variant("(ssv)", ("org.freedesktop.appearance", "color-scheme", GLib.Variant("u", 1 if is_dark else 2)))
    bus.emit_signal(None, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings", "SettingChanged", change)


def register(_bus, _sender, _path, _interface, _method, arguments, invocation):
    if arguments[0] not in owners:
        owners.append(arguments[0])
    invocation.return_value(None)


def answer(*_):
    line = sys.stdin.readline()
    if not line:
        return loop.quit()
    name, *arguments = json.loads(line)
    try:
        print(json.dumps({"result": globals()[name](*arguments)}), flush=True)
    except GLib.Error as error:
        print(json.dumps({"error": error.message}), flush=True)
    return True


flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
bus = Gio.DBusConnection.new_for_address_sync(sys.argv[1], flags, None, None)
interface = Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0]
bus.register_object(PATH, interface, register, lambda *_: GLib.Variant("b", has_panel))
Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE, lambda *_: print("ready", flush=True), None)
GLib.io_add_watch(sys.stdin.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, answer)
loop = GLib.MainLoop()
loop.run()
