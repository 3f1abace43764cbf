"""Watches the X display's own pixels, so that "drawn" means the same for every terminal.

`marker X` prints the time, in ms, at which magenta shows in column X.
`echo X Y WIDTH HEIGHT COUNT` presses COUNT keys, and prints for each the ms until that rectangle changed.
"""

import random, sys, time

from Xlib import X, XK, display
from Xlib.ext import xtest

screen = display.Display()
root = screen.screen().root
MAGENTA = b"\xff\x00\xff"


def pixels(*rectangle):
    return root.get_image(*rectangle, X.ZPixmap, 0xFFFFFF).data


def until(condition, pause):
    deadline = time.time() + 60
    while not condition():
        if time.time() > deadline:
            sys.exit("Nothing was drawn.")
        time.sleep(pause)
    return time.time() * 1000


def marker(x):
    print(until(lambda: MAGENTA + b"\0" + MAGENTA in pixels(x, 0, 1, 900), 0.003))


def echo(*arguments):
    *rectangle, count = arguments
    random.seed(1)
    for press in range(count):
        # A fast typist: 70 to 170 ms from one key to the next.
        next_key = time.time() + random.uniform(0.07, 0.17)
        key = screen.keysym_to_keycode(XK.XK_BackSpace if press % 2 else XK.XK_m)
        before, start = pixels(*rectangle), time.time() * 1000
        xtest.fake_input(screen, X.KeyPress, key)
        xtest.fake_input(screen, X.KeyRelease, key)
        print(until(lambda: pixels(*rectangle) != before, 0.001) - start)
        time.sleep(max(0, next_key - time.time()))


{"marker": marker, "echo": echo}[sys.argv[1]](*map(int, sys.argv[2:]))
