export const ok = (body) => ({ status: 200, body });
export const created = (body) => ({ status: 201, body });
export const invalid = (problems) => ({ status: 422, body: { problems } });
export const notFound = (kind, id) => ({ status: 404, body: { problems: [`there is no ${kind} ${id}`] } });
