"""The example for `verifiers`, which is installed into a throwaway environment, against a scripted model."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from paths import EXAMPLES
from text_players import player_for


class ScriptedModel(BaseHTTPRequestHandler):
    """Answers chat completions from the messages alone."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt, *later = (message["content"] for message in request["messages"] if message["role"] != "system")
        player = player_for(prompt)
        for reply in later[1::2]:
            player.hear(player.move(), reply)
        message = {"role": "assistant", "content": f"<think>Not **111**.</think>I will guess {player.move()}."}
        answer = {"id": "1", "created": 0, "model": "scripted", "object": "chat.completion"}
        answer["usage"] = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        if request.get("stream"):
            answer |= {
                "object": "chat.completion.chunk",
                "choices": [{"index": 0, "delta": message, "finish_reason": "stop"}],
            }
            kind, body = "text/event-stream", f"data: {json.dumps(answer)}\n\ndata: [DONE]\n\n"
        else:
            answer["choices"] = [{"index": 0, "message": message, "finish_reason": "stop"}]
            kind, body = "application/json", json.dumps(answer)
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("uv"), reason="verifiers runs its players with uv")
def test_a_scripted_model_wins_every_task(tmp_path):
    venv = tmp_path / "venv"
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, venv], check=True)
    wanted = "verifiers==0.4.*", f"{EXAMPLES.parent}[gym]"
    subprocess.run(["uv", "pip", "install", "-q", "--python", venv, *wanted], check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        line = "unriddle-env --no-push --no-rich -m scripted --env.taskset.game mastermind:3x4 --env.taskset.count 3"
        line += f" --client.base-url http://127.0.0.1:{server.server_port}/v1 --client.api-key-var UNRIDDLE_NO_KEY"
        variables = os.environ | {"PYTHONPATH": str(EXAMPLES), "HOME": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        try:
            subprocess.run([venv / "bin/vf-eval", *line.split()], cwd=tmp_path, env=variables, check=True, timeout=600)
        finally:
            server.shutdown()
    [path] = tmp_path.glob("outputs/*/traces.jsonl")
    rewards = [trace["rewards"] for line in path.read_text().splitlines() for trace in json.loads(line)["traces"]]
    assert [each["won"]["score"] for each in rewards] == [1, 1, 1]
    assert all(-1 < each["skill"]["score"] <= 0 for each in rewards)
