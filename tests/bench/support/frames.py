"""Runs a command, and prints how many frames a second reached the X server meanwhile.

A page can run animation frames that are never shown, so the server's own reports of damage are counted.
"""

import select
import subprocess
import sys
import time
from ctypes import CDLL, byref, c_int, c_ulong, c_void_p, create_string_buffer

NON_EMPTY = 3
# One frame may arrive in several pieces.
SAME_FRAME_SECONDS = 0.006

x11, xdamage = CDLL("libX11.so.6"), CDLL("libXdamage.so.1")
x11.XOpenDisplay.restype = c_void_p
x11.XDefaultRootWindow.restype = xdamage.XDamageCreate.restype = c_ulong
display = c_void_p(x11.XOpenDisplay(None))
xdamage.XDamageQueryExtension(display, byref(c_int()), byref(c_int()))
damage = c_ulong(xdamage.XDamageCreate(display, c_ulong(x11.XDefaultRootWindow(display)), NON_EMPTY))
xdamage.XDamageSubtract(display, damage, None, None)
x11.XSync(display, True)

event = create_string_buffer(192)
frames, last = 0, 0.0
start = time.monotonic()
command = subprocess.Popen(sys.argv[1:])
while command.poll() is None:
    if not x11.XPending(display):
        select.select([x11.XConnectionNumber(display)], [], [], 0.01)
        continue
    x11.XNextEvent(display, event)
    xdamage.XDamageSubtract(display, damage, None, None)
    now = time.monotonic()
    if now - last > SAME_FRAME_SECONDS:
        frames, last = frames + 1, now
print(frames / (time.monotonic() - start))
sys.exit(command.returncode)
