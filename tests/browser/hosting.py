"""A plain static host on the loopback address, which serves a folder under a path."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PATH = "/some/where/"


class _Handler(SimpleHTTPRequestHandler):
    def parse_request(self):
        self.server.requests.append(self.raw_requestline.decode().rpartition(" ")[0])
        return super().parse_request()

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PATH) if path.startswith(PATH) else "/absent")

    def log_message(self, *_):
        pass


class _Host(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), None)
        self.serve(folder)
        self.address, self.requests = f"http://127.0.0.1:{self.server_port}{PATH}", []

    def serve(self, folder):
        self.RequestHandlerClass = partial(_Handler, directory=folder)

    def close(self):
        self.shutdown()
        self.server_close()


@contextmanager
def hosting(folder):
    host = _Host(folder)
    threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield host
    finally:
        host.close()
