# Prints the arguments of each call of a function.
#   wasmscope script trace.star TARGET FUNCTION

if len(args) != 2:
    fail("usage: wasmscope script trace.star TARGET FUNCTION")

session = launch(args[0])
calls = session.breakpoint(args[1])
for stop in session.stops():
    arguments = ["%s = %s" % (value.name, value) for value in stop.frame.arguments]
    print("%s(%s)" % (stop.frame.function, ", ".join(arguments)))
print("%d calls" % calls.hits)
