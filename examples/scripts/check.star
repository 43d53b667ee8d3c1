# Checks a struct's contents and its layout, as a CI job would.
#   wasmscope script check.star potions.wasm

session = launch(args[0])
session.breakpoint("sell", condition = 'potion.name == "Lionheart"')
frame = session.resume().frame

potion = frame.eval("potion")
assert_eq(potion["dose"], {"unit": ord("s"), "amount": 0.75})
assert_eq(potion["effect"], "Courage")
assert_eq(frame.eval("potion.price * bottles"), 75)

shape = frame.layout("Potion")
assert(shape.size <= 40, "Potion has grown to %d bytes" % shape.size)

assert_eq(session.resume(), None, "it is sold only once")
assert_eq(session.exit_code, 0)
print("ok")
