"""Any game as an environment of `verifiers` 0.4. With this folder on PYTHONPATH, and your model's address:

vf-eval unriddle-env --no-push --env.taskset.game wordle -m MODEL --client.base-url URL --client.api-key-var NAME
"""

import copy
import functools

import verifiers.v1 as vf

import unriddle
from unriddle.gym import GameEnv

__all__ = ["UnriddleEnv", "UnriddleTaskset"]


class UnriddleConfig(vf.TasksetConfig):
    game: str = "mastermind"
    count: int = 100
    seed: int = 0


class UnriddleData(vf.TaskData):
    game: str
    start: dict
    """The options of `reset`."""


class UnriddleTask(vf.Task[UnriddleData, vf.State, vf.TaskConfig]):
    pass


class UnriddleTaskset(vf.Taskset[UnriddleTask, UnriddleConfig]):
    def load(self):
        for task in unriddle.tasks(self.config.game, self.config.count, seed=self.config.seed):
            start = {"history": task.history, "secret": task.secret}
            data = UnriddleData(name=task.id, prompt=task.prompt, game=self.config.game, start=start)
            yield UnriddleTask(data, self.config.task)


class UnriddleEnvConfig(vf.EnvConfig):
    # A plain chat on this machine. The player has no tools.
    player: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime={"type": "subprocess"})


@functools.cache
def loaded(game):
    return GameEnv(game, reward="regret")


class UnriddleEnv(vf.Env[UnriddleEnvConfig]):
    async def run(self, task, agents):
        env = copy.copy(loaded(task.data.game))  # episodes share the game and its solved positions
        env.reset(options=task.data.start)
        skill = 0.0
        async with agents.player.interaction(task) as interaction:
            segment = await interaction.turn()
            while not segment.terminated:
                reply, reward, terminated, truncated, _ = env.step(segment.last_reply or "")
                skill += reward
                if terminated or truncated:
                    break
                segment = await interaction.turn(reply)
        interaction.trace.record_reward("skill", skill)
        interaction.trace.record_reward("won", env.match.won)
