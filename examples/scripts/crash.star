# Runs a program and, if it traps, reports the stack with each frame's variables.
#   wasmscope script crash.star TARGET [ARG...]

session = launch(args[0], args = args[1:])
for stop in session.stops():
    if stop.reason == "trap":
        print("crash:", stop.description)
        for frame in stop.frames[:20]:
            if frame.line:
                print("at", frame)
                for value in frame.arguments + frame.locals:
                    print("    %s = %s" % (value.name, value))
        exit(1)
print("no crash; exit status", session.exit_code)
