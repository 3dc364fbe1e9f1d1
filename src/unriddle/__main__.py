from unriddle.cli import run

run()
