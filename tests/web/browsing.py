"""Finding things on a page in the browser."""

PHONE = {"viewport": {"width": 360, "height": 640}}


def tile(page, label):
    return page.locator(".tiles > div", has=page.locator(f"dt:text-is('{label}')")).locator("b")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def row(page, name):
    return page.get_by_role("row").filter(has_text=name).first


def drop(page, name, text, on="h1"):
    script = "([n, t]) => { const d = new DataTransfer(); d.items.add(new File([t], n)); return d }"
    page.dispatch_event(on, "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})
