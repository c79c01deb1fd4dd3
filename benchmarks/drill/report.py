def passed(claim: str) -> None:
    print(f"ok      {claim}", flush=True)


def expect(holds: bool, claim: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED  {claim}")
    passed(claim)
