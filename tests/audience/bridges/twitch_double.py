"""Twitch's chat and sign-in services on loopback, as its documentation describes them."""

import json
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

CLIENT = "publicclient1"
NOTICES = {
    "msg_ratelimit": "Your message was not sent because you are sending messages too quickly.",
    "msg_duplicate": "Your message was not sent because it is identical to the previous one you sent.",
    "msg_followersonly_zero": "This room is in followers-only mode. Follow host to join the community!",
}


class Twitch:
    def __init__(self):
        self.numbers = count(1)
        self.access, self.refresh = {}, set()
        """Live access tokens with their scopes, and unused refresh tokens."""
        self.lasts, self.auth_down, self.pending, self.calls = 14_400, False, 1, []
        self.joined, self.logins = [], []
        self.posts, self.fates = [], []
        """What has been posted, and what is to befall the next attempts: a notice's id, "cut" or "silent"."""
        self.on_connect = lambda: None

    def issue(self, scopes=("chat:read", "chat:edit")):
        number = next(self.numbers)
        self.access[f"access{number}"] = list(scopes)
        self.refresh.add(f"refresh/{number}%")
        tokens = {"access_token": f"access{number}", "refresh_token": f"refresh/{number}%"}
        return tokens | {"expires_in": self.lasts, "scope": list(scopes), "token_type": "bearer"}

    def oauth(self, path, form, authorization):
        self.calls.append(form.get("grant_type", path).rpartition(":")[2])
        if self.auth_down:
            return 503, "Service Unavailable"
        if path == "validate":
            if (scopes := self.access.get(authorization.removeprefix("OAuth "))) is None:
                return 401, "invalid access token"
            return 200, {"client_id": CLIENT, "login": "townbot", "scopes": scopes, "expires_in": self.lasts}
        if form.get("client_id") != CLIENT:
            return 400, "invalid client"
        if path == "device":
            codes = {"device_code": "device1", "user_code": "ABCDEFGH", "expires_in": 1800, "interval": 0}
            return 200, codes | {"verification_uri": "https://twitch.invalid/activate"}
        if form["grant_type"] == "refresh_token":
            if form["refresh_token"] not in self.refresh:
                return 400, "Invalid refresh token"
            self.refresh.remove(form["refresh_token"])
            self.lasts = 14_400
            return 200, self.issue()
        self.pending -= 1
        return (400, "authorization_pending") if self.pending >= 0 else (200, self.issue(form["scopes"].split()))

    def irc(self, socket):
        token = None
        self.on_connect()
        with suppress(ConnectionClosed):
            for message in socket:
                (line,) = message.removesuffix("\r\n").splitlines()
                command, _, rest = (line.partition(" ")[2] if line.startswith("@") else line).partition(" ")
                if command == "PASS":
                    token = rest.removeprefix("oauth:")
                elif command == "NICK" and token and token not in self.access:
                    socket.send(":tmi.twitch.tv NOTICE * :Login authentication failed\r\n")
                    break
                elif command == "NICK":
                    socket.send(f":tmi.twitch.tv 001 {rest} :Welcome, GLHF!\r\n")
                elif command == "JOIN":
                    self.joined.append(socket)
                    self.logins.append(token)
                    state = "@badges=;mod=0 :tmi.twitch.tv USERSTATE #host\r\n" * bool(token)
                    socket.send(state + "@room-id=7;slow=0 :tmi.twitch.tv ROOMSTATE #host\r\n")
                elif command == "PING":
                    socket.send(f":tmi.twitch.tv PONG tmi.twitch.tv {rest}\r\n")
                elif command == "PRIVMSG" and not self.post(socket, rest.partition(" :")[2]):
                    break
        with suppress(ValueError):
            self.joined.remove(socket)

    def post(self, socket, text):
        fate = self.fates.pop(0) if self.fates else "msg_duplicate" * (self.posts[-1:] == [text])
        if fate in NOTICES:
            socket.send(f"@msg-id={fate} :tmi.twitch.tv NOTICE #host :{NOTICES[fate]}\r\n")
            return True
        self.posts.append(text)
        if not fate:
            socket.send(f"@badges=;id=p{next(self.numbers)};mod=0 :tmi.twitch.tv USERSTATE #host\r\n")
        return fate != "cut"

    def send(self, line):
        for socket in list(self.joined):
            with suppress(ConnectionClosed):
                socket.send(f"{line}\r\n")

    def say(self, name, text, tags="", message=""):
        who, message = name.lower(), message or f"m{next(self.numbers)}"
        tags = f"@display-name={name};id={message};room-id=7;user-id={name.encode().hex()}{tags}"
        self.send(f"{tags} :{who}!{who}@{who}.tmi.twitch.tv PRIVMSG #host :{text}")

    @contextmanager
    def serving(self):
        """Gives the addresses of chat and of sign-in."""
        twitch = self

        class SignIn(BaseHTTPRequestHandler):
            def do_GET(self):
                form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
                status, body = twitch.oauth(self.path.rpartition("/")[2], form, self.headers.get("Authorization", ""))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(body if status == 200 else {"status": status, "message": body}).encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        with ExitStack() as stack:
            chat = stack.enter_context(serve(self.irc, "127.0.0.1", 0, close_timeout=1))
            web = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), SignIn))
            stack.callback(web.shutdown)
            threading.Thread(target=chat.serve_forever, daemon=True).start()
            threading.Thread(target=web.serve_forever, args=[0.01], daemon=True).start()
            yield f"ws://127.0.0.1:{chat.socket.getsockname()[1]}", f"http://127.0.0.1:{web.server_port}/oauth2"
