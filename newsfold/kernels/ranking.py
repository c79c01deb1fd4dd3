"""Short lists that kernels keep in order."""

from newsfold.kernels import Array, kernel


@kernel
def keep_largest(
    items: Array, values: Array, count: int, most: int, item: int, value: float
) -> int:
    """Offer an item to a list of the `most` largest. Of equals, the earlier stays ahead.

    >>> items, values = [7, 8], [0.9, 0.2]
    >>> keep_largest(items, values, 2, 2, 9, 0.9), items
    (2, [7, 9])
    """
    if count == most:
        if value <= values[count - 1]:
            return count
        count -= 1
    place = count
    while place > 0 and values[place - 1] < value:
        items[place], values[place] = items[place - 1], values[place - 1]
        place -= 1
    items[place], values[place] = item, value
    return count + 1
