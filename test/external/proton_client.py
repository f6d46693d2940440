"""Drives a broker with Qpid Proton, and prints what it saw as JSON."""
import json
import sys

from proton import Described, Message, SSLDomain, Terminus, Timeout, symbol, ulong
from proton.reactor import Filter, LinkOption, Selector
from proton.utils import BlockingConnection, LinkDetached

url, certificate = sys.argv[1:]
domain = SSLDomain(SSLDomain.MODE_CLIENT)
domain.set_trusted_ca_db(certificate)
domain.set_peer_authentication(SSLDomain.VERIFY_PEER)
connection = BlockingConnection(url, ssl_domain=domain, allowed_mechs="PLAIN", timeout=20)
names = (f"link{number}" for number in range(1000))


def filtered(descriptor, value):
    return Filter({symbol("mine"): Described(descriptor, value)})


def fill(address):
    sender = connection.create_sender(address, name=next(names))
    for color in ["blue", "red", "green"]:
        sender.send(Message(body=color, subject=f"paint.{color}", properties={"color": color}))


def drain(address, options=None):
    receiver = connection.create_receiver(address, name=next(names), options=options, credit=0)
    receiver.link.drain(10)
    connection.wait(lambda: not receiver.link.draining() and not receiver.link.queued)
    messages = []
    while receiver.fetcher.has_message:
        messages.append(receiver.fetcher.pop())
        receiver.accept()
    echo = receiver.link.remote_source.filter
    echo.rewind()
    keys = list(echo.get_object()) if echo.next() else []
    receiver.close()
    return {"bodies": [message.body for message in messages], "echo": keys}


def refusal(attach):
    try:
        attach()
        connection.wait(lambda: False, timeout=5)
    except LinkDetached as error:
        return error.condition
    except Timeout:
        return "attached"


class Coordinator(LinkOption):
    def apply(self, link):
        link.target.type = Terminus.COORDINATOR


SQL = symbol("amqp:sql-filter")
FAMILIES = {
    "sql": filtered(SQL, "color = 'red'"),
    "jms": Selector("color LIKE 'r%'"),
    "properties": filtered(ulong(0x173), {symbol("subject"): "&s:.red"}),
    "group": filtered(ulong(0x102), [Described(ulong(0x174), {"color": "blue"}), Described(SQL, "color = 'green'")]),
    "topic": filtered(ulong(0x468C00000001), "*.red"),
    "headers": filtered(ulong(0x468C00000002), {"x-match": "any", "color": "red"}),
}
REFUSED = {"bad": filtered(SQL, "a == 1"), "unknown": filtered(symbol("acme:x"), 1), "long": filtered(SQL, "a" * 40000)}

seen = {"families": {}, "refusals": {}, "policies": {}}
for name, options in FAMILIES.items():
    fill(name)
    seen["families"][name] = drain(name, options)
for name, options in REFUSED.items():
    seen["refusals"][name] = refusal(lambda: connection.create_receiver("q", name=next(names), options=options))
seen["refusals"]["transaction"] = refusal(lambda: connection.create_sender(None, name=next(names), options=Coordinator()))
for name in ["ignoring", "copying", "moving"]:
    fill(name)
    drain(name, filtered(SQL, "color > 1"))
    seen["policies"][name] = [len(drain(address)["bodies"]) for address in [name, f"{name}.failed"]]
connection.close()
print(json.dumps(seen))
