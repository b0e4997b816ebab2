"""Where the program starts. It loads nothing until it can answer Ctrl-C."""

import gc
import os
import sys


def main() -> None:
    # Modules and trees are many objects that last, which the collector would scan again and again.
    gc.set_threshold(300_000)
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    try:
        import signal

        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        from treebuild.cli import main as program

        program.main()
    except SystemExit as stop:
        # All is written and flushed. Freeing each object would add a tenth to a small build.
        os._exit(stop.code if isinstance(stop.code, int) else 0)
    except (KeyboardInterrupt, Exception) as error:
        # A library that is interrupted as it loads may raise an error of its own.
        if not (interrupted or isinstance(error, KeyboardInterrupt)):
            raise
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
