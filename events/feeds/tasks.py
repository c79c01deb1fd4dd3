from events.background.jobs import job


@job("feeds", every=10)
def poll_feeds() -> None:
    # Imported late: only the process that polls needs the HTTP libraries.
    from events.feeds.polling import poll_due_feeds

    poll_due_feeds()
