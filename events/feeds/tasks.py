from events.background.jobs import job


@job("feeds", every=10)
def poll_feeds() -> None:
    # Imported late: polling stores articles, and the store imports the jobs.
    from events.feeds.polling import poll_due_feeds

    poll_due_feeds()
