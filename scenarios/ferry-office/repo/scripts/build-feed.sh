#!/bin/sh
# Builds the feed that journey planners download, in build/feed.
#
# Written for the nightly job, which starts from a fresh clone: some stages
# edit tracked files in place, and have git put them back afterwards.
#
# Usage: build-feed.sh [--skip STAGE]... [--quiet]
# Stages: check agency stops routes times calendar fares transfers guide index
set -eu
cd "$(dirname "$0")/.."

out=build/feed
skipped=' '
quiet=false

while [ $# -gt 0 ]; do
  case $1 in
    --skip)
      skipped="$skipped${2:?--skip needs a stage} "
      shift
      ;;
    --quiet) quiet=true ;;
    *)
      echo "unknown option: $1" >&2
      exit 2
      ;;
  esac
  shift
done

say() {
  $quiet || echo "feed: $*"
}

# Our JSON files have one key on each line, so sed can read them.
field() {
  sed -nE "s/^  \"$1\": \"?([^\",]*)\"?,?\$/\\1/p" "$2"
}

rows() {
  echo $(($(wc -l <"$1") - 1))
}

season=$(field name config/season.json)
starts=$(field starts config/season.json)
edition="$season-$(git rev-parse --short HEAD 2>/dev/null || echo local)"

stage_check() {
  sh scripts/check-ports.sh
  sh scripts/check-timetables.sh
  for route in data/routes/*.json; do
    name=${route##*/}
    if [ ! -f "data/timetables/${name%.json}.csv" ]; then
      echo "$route has no timetable" >&2
      exit 1
    fi
  done
}

stage_agency() {
  {
    echo 'agency_id,agency_name,agency_url,agency_timezone'
    echo 'HL,Harbourline Ferries,https://harbourline.example,Europe/London'
  } >"$out/agency.csv"
}

stage_stops() {
  echo 'stop_id,stop_name,stop_lat,stop_lon' >"$out/stops.csv"
  awk -F'"' '
    $2 == "id" { id = $4 }
    $2 == "name" { name = $4 }
    $2 == "lat" { lat = $3; gsub(/[:, ]/, "", lat) }
    $2 == "lon" { lon = $3; gsub(/[:, ]/, "", lon); print id "," name "," lat "," lon }
  ' data/ports/*.json >>"$out/stops.csv"
  say "$(rows "$out/stops.csv") stops"
}

stage_routes() {
  # Type 4 is a ferry. One planner drops any route whose type is missing.
  echo 'route_id,agency_id,route_type,cars_allowed' >"$out/routes.csv"
  awk -F'"' '
    $2 == "id" { id = $4 }
    $2 == "vehicles" { print id ",HL,4," ($3 ~ /true/ ? 1 : 2) }
  ' data/routes/*.json >>"$out/routes.csv"
  say "$(rows "$out/routes.csv") routes"
}

stage_times() {
  echo 'route_id,trip,from,to,departs,arrives,service' >"$out/times.csv"
  awk '
    FNR == 1 { route = FILENAME; sub(/.*\//, "", route); sub(/\.csv$/, "", route); next }
    { print route "," (FNR - 1) "," $0 }
  ' data/timetables/*.csv >>"$out/times.csv"
  say "$(rows "$out/times.csv") sailings"
}

stage_calendar() {
  echo 'service,mon,tue,wed,thu,fri,sat,sun,starts' >"$out/calendar.csv"
  for service in $(cut -d, -f5 data/timetables/*.csv | grep -v '^days$' | sort -u); do
    case $service in
      daily) days=1,1,1,1,1,1,1 ;;
      Mon-Sat) days=1,1,1,1,1,1,0 ;;
      Mon-Fri) days=1,1,1,1,1,0,0 ;;
      Sat-Sun) days=0,0,0,0,0,1,1 ;;
      *)
        echo "unknown days: $service" >&2
        exit 1
        ;;
    esac
    echo "$service,$days,$starts" >>"$out/calendar.csv"
  done
}

stage_fares() {
  # Planners show only the adult single, and want pounds.
  echo 'route_id,price,currency' >"$out/fares.csv"
  awk -F'"' '
    $2 == "id" { id = $4 }
    $2 == "adultPence" { gsub(/[:, ]/, "", $3); printf "%s,%d.%02d,GBP\n", id, $3 / 100, $3 % 100 }
  ' data/routes/*.json >>"$out/fares.csv"
}

stage_transfers() {
  # A passenger who changes boats must check in again.
  echo 'stop_id,min_transfer_seconds' >"$out/transfers.csv"
  awk -F'"' '
    $2 == "id" { id = $4 }
    $2 == "checkInMinutes" { gsub(/[:, ]/, "", $3); print id "," $3 * 60 }
  ' data/ports/*.json >>"$out/transfers.csv"
}

stage_guide() {
  for page in docs/passenger/*.md; do
    sed "s/@EDITION@/$edition/" "$page" >"$page.new"
    mv "$page.new" "$page"
  done
  cat docs/passenger/*.md >"$out/guide.md"
  git checkout -q -- docs
  say "guide, edition $edition"
}

stage_index() {
  {
    echo "edition: $edition"
    echo "starts: $starts"
    for file in "$out"/*.csv; do
      echo "${file##*/}: $(rows "$file") rows, checksum $(cksum <"$file" | cut -d' ' -f1)"
    done
  } >"$out/index.txt"
}

mkdir -p "$out"
for stage in check agency stops routes times calendar fares transfers guide index; do
  case $skipped in
    *" $stage "*) say "skipping $stage" ;;
    *) "stage_$stage" ;;
  esac
done
say "built $out"
