"""The API's stated limits, each well above real use."""

from newsfold.intake.limits import MEGABYTE

BATCH_ARTICLES = 1_000
BODY_BYTES = 10 * MEGABYTE
REQUESTS_PER_MINUTE = 6_000  # of one token
PAGE_SIZE = 100
LARGEST_PAGE = 500
