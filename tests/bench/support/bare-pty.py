"""Runs a command on a 120x40 PTY whose output is read and thrown away.

Each line of input is JSON: keys to `send` and, optionally, text to wait for `until`. The answer is the wait in ms.
"""

import fcntl, json, os, pty, struct, sys, termios, threading, time

pid, master = pty.fork()
if pid == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
wanted, seen, seen_at = None, threading.Event(), 0


def drain():
    global wanted, seen_at
    tail = b""
    while output := os.read(master, 1 << 16):
        if output.endswith(b"\x1b[6n"):
            os.write(master, b"\x1b[1;1R")
        if wanted and wanted in tail + output:
            wanted, seen_at = None, time.perf_counter()
            seen.set()
        tail = output[-64:] if wanted else b""


threading.Thread(target=drain, daemon=True).start()
for line in sys.stdin:
    request = json.loads(line)
    seen.clear()
    wanted = request.get("until", "").encode()
    waits, start = bool(wanted), time.perf_counter()
    os.write(master, request["send"].encode())
    print((seen_at - start) * 1000 if waits and seen.wait() else 0, flush=True)
