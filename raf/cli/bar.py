"""A line with a progress bar and the time left, as text for a terminal."""

from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.text import Text

from raf.meter import Count

WIDEST_BAR = 30
NARROWEST_BAR = 5
"""In columns. Where there is no room for even this, the words stand alone."""


def bar_line(head: str, count: Count, seconds_spent: float) -> str:
    """It is narrower than the terminal, since a line that wraps cannot be redrawn."""
    console = Console(stderr=True)
    line, width = Text(f"{head}  "), console.width - 1
    if count.total:
        left = count.time_left(seconds_spent)
        estimate = "-:--:--" if left is None else str(left)
        total = f"{count.total:,}"
        words = f"{estimate} left  {count.done:>{len(total)},} of {total} {count.step}"
        if (room := min(WIDEST_BAR, width - len(line) - len(words) - 1)) >= NARROWEST_BAR:
            segments = console.render(ProgressBar(count.total, count.done, width=room))
            bar = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            bar.align("left", room + 1)  # Without colours only the part that is done is drawn.
            line.append(bar)
        line.append(words)
    else:
        line.append(count.step)
    line.truncate(width, overflow="crop")
    with console.capture() as drawn:
        console.print(line, end="", soft_wrap=True)
    return drawn.get()
