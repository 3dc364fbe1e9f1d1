"""The static site's hub, with this test in the place of the page and the workers."""

import asyncio
import json

from unriddle.web.hub import Hub


class Page:
    def __init__(self, records="[]"):
        self.records, self._messages = records, asyncio.Queue()
        self.hub = Hub(lambda *message: self._messages.put_nowait(message), "1", records)

    async def next(self, wanted):
        while True:
            name, *values = await asyncio.wait_for(self._messages.get(), 60)
            if name == "record":
                self.records = values[0]
            if name == wanted:
                return values

    async def ask(self, method, path, **fields):
        self.hub.request(0, method, path, json.dumps(fields))
        _, is_ok, text = await self.next("answer")
        return is_ok, json.loads(text)


def test_bad_requests_get_the_servers_messages():
    async def run():
        page = Page()
        return [await page.ask("POST", "advise", seed="1"), await page.ask("GET", "jobs/none")]

    (is_ok, wrong), (is_found, missing) = asyncio.run(run())
    assert (is_ok, wrong) == (False, {"kind": "input", "error": '"seed" should be a whole number.'})
    assert (is_found, missing["kind"]) == (False, "request")


def test_an_abandoned_question_is_stopped_and_a_dead_worker_replaced():
    async def run():
        page = Page()
        for number in 1, 2, 3:
            page.hub.request(number, "POST", "advise", json.dumps({"seed": number}))
        worker, _ = await page.next("send")
        page.hub.abandon(2)
        page.hub.abandon(1)
        assert (await page.next("stop"))[0] == worker
        page.hub.died(worker)
        other, line = await page.next("send")
        assert other != worker and json.loads(line)[1]["seed"] == 3
        page.hub.said(other, '{"result": {"guess": "1"}}', 0)
        assert await page.next("answer") == [3, True, '{"guess":"1"}']

    asyncio.run(run())


def test_a_finished_search_outlasts_a_reload():
    progress = {"measure": "total", "lower": 8, "upper": 8, "seconds": 0}

    async def run():
        page = Page()
        _, job = await page.ask("POST", "jobs", game="mastermind:2x2")
        worker, _ = await page.next("send")
        page.hub.said(worker, json.dumps({"result": {"optimal": True, "strategy": "tree", "progress": progress}}), 0)
        while job["state"] == "running":
            _, job = await page.ask("GET", f"jobs/{job['id']}")
        reloaded = Page(page.records)
        assert job["state"] == "done" and await reloaded.ask("POST", f"jobs/{job['id']}/cancel") == (True, job)
        reloaded.hub.request(1, "POST", "tree", json.dumps({"job": job["id"]}))
        assert json.loads((await reloaded.next("send"))[1])[1]["files"] == {"s.json": "tree"}

    asyncio.run(run())
