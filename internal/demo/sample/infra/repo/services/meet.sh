# Announces $1 and waits a minute for $2, so it succeeds only in applies that run at the same time.
cd MEETING_PLACE && touch "$1" || exit
tries=0
until [ -e "$2" ]; do
  [ $((tries += 1)) -le 1200 ] || exit 1
  sleep 0.05
done
