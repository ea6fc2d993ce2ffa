"""A referee's page in a browser, on a phone, under a clock that the test turns."""

from solver.plugins.life.check import check_board
from solver.plugins.life.pages.referee import referee_page

PHONE = {"width": 360, "height": 640}
BOARDS = ["...../.#.../..###/..###/#.##.", "#.#.#/###../.#..#/....#/.#..."]


def day_page(folder, teams=("Owls", "Żubry"), boards=BOARDS):
    path = folder / "day.html"
    page = referee_page(list(map(check_board, boards)), teams=teams, title="Final")
    path.write_text(page, encoding="utf-8")
    return path


class Referee:
    def __init__(self, page, now=1_800_000_000):
        self.page, self.now = page, now
        page.set_viewport_size(PHONE)
        self.wait(0)

    def wait(self, seconds):
        self.now += seconds
        self.page.clock.set_fixed_time(self.now)

    def tap(self, *selectors):
        """Where a real tap would land, without waiting for the guard against double taps."""
        self.page.evaluate("document.getAnimations().forEach((each) => each.finish())")
        for selector in selectors:
            self.page.locator(selector).first.click(timeout=20_000)

    def open(self, team, round):
        self.tap(f'#rounds [value="{round}"]')
        self.page.wait_for_selector(f'#rounds [value="{round}"][aria-pressed="true"]')
        self.page.locator("#teams").get_by_text(team, exact=True).click()
        self.page.wait_for_selector("#round")

    def beep(self, *gaps):
        for seconds in gaps:
            self.wait(seconds)
            self.tap("#beep")

    def cell(self, row, col):
        self.tap(f'#cells [data-place="({row},{col})"]')

    def play(self, team, round, *gaps):
        """A round that the team stops at its last beep."""
        self.open(team, round)
        self.tap("#start")
        self.beep(*gaps)
        self.tap("#stop")
        self.leave()

    def leave(self):
        self.tap("#back")
        self.page.wait_for_selector("#day")

    def text(self, selector):
        return self.page.inner_text(selector)

    def meter(self):
        return self.text("#clock"), int(self.text("#score"))

    def standings(self, basis="best"):
        """Each row's rank, whether it is tied, team, score and seconds."""
        self.tap('#tabs [value="standings"]', f'#bases [value="{basis}"]')
        rows = self.page.locator("#standings tbody tr").evaluate_all(
            """(rows) => rows.map((row) => [".rank", ".tag:not(.warning)", "bdi", ".score", ".time"]
                .map((part) => row.querySelector(part)?.textContent))"""
        )
        self.tap('#tabs [value="teams"]')
        return [
            (
                int(rank),
                bool(tie),
                team,
                int(score),
                round(60 * int(time[:-5]) + float(time[-4:]), 1),
            )
            for rank, tie, team, score, time in rows
        ]

    def save(self, path):
        with self.page.expect_download() as download:
            self.tap("#save")
        download.value.save_as(path)
        return path

    def load(self, text):
        """What the page says of a file."""
        self.page.locator("#notices").evaluate("(notices) => notices.replaceChildren()")
        file = {"name": "other.json", "mimeType": "application/json", "buffer": text.encode()}
        self.page.set_input_files("#file", file)
        self.page.wait_for_selector("#notices .notice")
        return self.text("#notices")
