"""Does what Qpid Proton's users do, against the URL, and prints the bodies that came back as JSON."""
import json
import sys

from proton import Message
from proton.handlers import MessagingHandler
from proton.reactor import Container
from proton.utils import BlockingConnection

habit, url = sys.argv[1:]


class SendAndClose(MessagingHandler):
    """Opens a sender for each message, and closes it without waiting for the outcome."""

    def __init__(self, rounds):
        super().__init__()
        self.rounds = rounds
        self.sent = 0

    def on_start(self, event):
        self.connection = event.container.connect(url, reconnect=False)
        self.next(event)

    def next(self, event):
        self.sender = event.container.create_sender(self.connection, "rounds", name=f"round{self.sent}")

    def on_sendable(self, event):
        if event.sender != self.sender:
            return
        self.sender = None
        event.sender.send(Message(body=self.sent))
        event.sender.close()
        self.sent += 1

    def on_link_closed(self, event):
        if self.sent < self.rounds:
            self.next(event)
        else:
            self.connection.close()


def same_name():
    """Proton names a link after its container and address, whichever way it points."""
    connection = BlockingConnection(url, timeout=10)
    sender = connection.create_sender("twins")
    receiver = connection.create_receiver("twins", credit=1)
    sender.send(Message(body="hello", properties={"color": "red"}))
    body = receiver.receive().body
    connection.close()
    return [body]


def send_and_close():
    handler = SendAndClose(2500)
    Container(handler).run()
    return [handler.sent]


print(json.dumps({"same-name": same_name, "send-and-close": send_and_close}[habit]()))
