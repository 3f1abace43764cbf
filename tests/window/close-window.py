"""Asks the X window with the given id to close. xdotool can only destroy one, which the app never hears of."""

import sys

from Xlib import X, display, protocol

server = display.Display()
window = server.create_resource_object("window", int(sys.argv[1]))
request = [server.intern_atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0]
kind = server.intern_atom("WM_PROTOCOLS")
window.send_event(protocol.event.ClientMessage(window=window, client_type=kind, data=(32, request)))
server.sync()
