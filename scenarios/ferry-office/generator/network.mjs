// Ports, routes and timetables. The routes of the Sound are in repo/, since tasks change them.
import { json, lines, pad, slug, table } from './tools.mjs';

// The first port of a region is its hub.
const REGIONS = table(`
Sound | Ardvane | Kilbrae | Torsay | Inchmurn | Ronach | Sellay
North Isles | Hamnavik | Fethra | Ulsay | Norby | Skarra | Gletness
Outer Isles | Lochmara | Berrisay | Vallan | Eorsay | Grimnish | Pabbet
Firth | Port Ellary | Cramlin | Dunaird | Rosneth | Balvaig
South Coast | Carrick Quay | Ailsay | Mulloch | Drumore | Sanna Bay
`).map(([name, ...ports]) => ({ name, ports }));

const FACILITIES = ['waiting room', 'toilets', 'cafe', 'step-free access', 'car charger', 'bus stop', 'left luggage'];
const clock = (minutes) => `${pad(Math.floor(minutes / 60))}:${pad(minutes % 60)}`;
const routes = REGIONS.map(() => []);

export function addPorts(index, random) {
  const { name: region, ports } = REGIONS[index];
  const files = ports.map((name, at) => [
    `data/ports/${slug(name)}.json`,
    json({
      id: slug(name),
      name,
      region,
      lat: (55_000 + index * 900 + random.between(0, 600)) / 1000,
      lon: -random.between(4200, 7300) / 1000,
      staffed: at === 0 || random.between(0, 2) === 0,
      checkInMinutes: random.pick([10, 20, 30, 45]),
      facilities: FACILITIES.filter(() => at === 0 || random.between(0, 1) === 0),
    }),
  ]);
  return { message: `Describe the ports of the ${region}`, files: Object.fromEntries(files) };
}

function timetable({ from, to, minutes, first, trips }) {
  const rows = trips.flatMap((days, trip) => {
    const out = first + trip * (2 * minutes + 40);
    const row = (a, b, at) => `${a},${b},${clock(at)},${clock(at + minutes)},${days}`;
    return [row(from, to, out), row(to, from, out + minutes + 20)];
  });
  return lines('from,to,departs,arrives,days', rows);
}

export function addRoutes(index, random) {
  const { name, ports } = REGIONS[index];
  const [hub, ...others] = ports.map(slug);
  const between = others.slice(1, 4).map((port, at) => [others[at], port]);
  const files = {};
  for (const [from, to] of index === 0 ? between : [...others.map((port) => [hub, port]), ...between]) {
    const [id, minutes] = [`${from}-${to}`, random.between(3, 16) * 5];
    const days = (_, trip) => (trip === 0 ? 'Mon-Sat' : random.pick(['daily', 'daily', 'Mon-Fri', 'Sat-Sun']));
    const trips = Array.from({ length: random.between(2, minutes > 45 ? 4 : 6) }, days);
    routes[index].push({ id, from, to, minutes, first: random.between(72, 100) * 5, trips });
    const adultPence = 200 + minutes * 8 + random.between(0, 9) * 5;
    files[`data/routes/${id}.json`] = json({ id, from, to, minutes, adultPence, vehicles: random.between(0, 3) > 0 });
    files[`data/timetables/${id}.csv`] = timetable(routes[index].at(-1));
  }
  return { message: index === 0 ? 'Add the island hops in the Sound' : `Add the ${name} routes`, files };
}

export function retime(index, random) {
  const route = random.pick(routes[index]);
  const later = random.pick([5, 10, 15]);
  route.first += later;
  const reason = random.pick(['To meet the school bus.', 'The train now gets in later.', 'Asked for by the port.']);
  return {
    message: `Sail ${route.id} ${later} minutes later\n\n${reason}`,
    files: { [`data/timetables/${route.id}.csv`]: timetable(route) },
  };
}
