// What the tests of research pages and of typed records share: both stores, and a small family.
import { ADMIN } from './access.js';
import { call, callError } from './clients.js';
import { Gramps, NEWEST_URL, SCRATCH_TREE } from './gramps.js';
import { startRedis } from './redis.js';
import { FEMALE, handleOf, MALE, on, refTo, Seed } from './seed.js';
import { settings, WITH_REPLICA } from './server.js';

/** Each starts a store, and returns the settings that select it. */
export const STORES = { SQLite: () => ({}), Redis: (owner) => startRedis(owner) };

/** Runs `start` for each store, and returns pairs of the store's name and the result. */
export async function onEachStore(start) {
  const started = [];
  for (const store of Object.keys(STORES)) started.push([store, await start(store)]);
  return started;
}

export const WITH_KEYS = {
  GRAMPS_MCP_AUTH: 'keys',
  GRAMPS_MCP_ADMIN_EMAILS: ADMIN,
  GRAMPS_MCP_TREE_EMPTY_USERNAME: 'empty-owner',
  GRAMPS_MCP_TREE_EMPTY_2_USERNAME: 'empty-2-owner',
};

/** Settings for a server with both toolsets, on a new store of the kind that `store` names. */
export async function notebookSettings(owner, store, overrides = {}, trees = [SCRATCH_TREE]) {
  return settings(owner, NEWEST_URL, trees, {
    ...WITH_REPLICA,
    GRAMPS_MCP_TOOLSETS: 'research,notebook,records',
    GRAMPS_MCP_MAX_STALENESS: '0',
    ...(await STORES[store](owner)),
    ...overrides,
  });
}

/** Makes the scratch tree hold the Does, and returns the way to Gramps. */
export async function plantFamily() {
  const gramps = await Gramps.clearScratchTree(NEWEST_URL);
  const seed = new Seed();
  seed.add('Source', 'S0001', { title: 'Parish register', author: 'The vicar' });
  const citation = seed.add('Citation', 'C0001', {
    source_handle: handleOf('S0001'),
    page: 'f. 3',
  });
  seed.place('P0001', 'Ireland');
  const place = seed.place('P0002', 'Cork', { placeref_list: [refTo('P0001')] });
  const birth = { place, citation_list: [citation] };
  const person_ref_list = [refTo('I0003', { rel: 'Godson' })];
  seed.person('I0044', 'John Doe', { gender: MALE, born: on(1820, 3, 4), birth, died: 1880 });
  seed.person('I0002', 'Mary Quill', { gender: FEMALE, born: 1824, died: 1890 });
  seed.person('I0003', 'Thomas Doe', { gender: MALE, born: 1850, died: 1910 });
  seed.person('I0004', 'Jon Doe', { gender: MALE, born: on(1820, 3, 4), died: 1880 });
  seed.person('I0005', 'Edith Marsh', { gender: FEMALE, born: 1801, died: 1860, person_ref_list });
  seed.family('F0001', 'I0044', 'I0002', ['I0003']);
  await seed.plantIn(gramps);
  return gramps;
}

export const property = (name, data_type = 'TEXT', more = {}) => ({ name, data_type, ...more });
export const where = (property_name, operator, value) => ({ property_name, operator, value });
export const idsOf = (objects) => objects.map(({ id }) => id).sort();

export const relationOf = (relation_type_name, from, to, more) => ({
  relation: {
    relation_type_name,
    source_object_instance_id: from,
    target_object_instance_id: to,
    ...more,
  },
});

export const objectOf = (object_type_name, properties, more) => ({
  obj: { object_type_name, properties, ...more },
});

export const between = (relation_type_name, from_object_id, to_object_id) => ({
  relation_type_name,
  from_object_id,
  to_object_id,
});

/** The `records_*` tools of one client. `always` goes into the arguments of every call. */
export class Records {
  constructor(client, always = {}) {
    this.client = client;
    this.always = always;
  }

  async run(operation, args) {
    return (await call(this.client, `records_${operation}`, { ...this.always, ...args })).result;
  }

  /** Runs an operation that must fail, and returns what it says. */
  refusal(operation, args) {
    return callError(this.client, `records_${operation}`, { ...this.always, ...args });
  }

  defineObject(name, ...properties) {
    return this.run('create_object_type', { object_type_def: { name, properties } });
  }

  defineRelation(name, sources, targets, ...properties) {
    const ends = { source_object_type_names: sources, target_object_type_names: targets };
    return this.run('create_relation_type', { relation_type_def: { name, ...ends, properties } });
  }

  put(...object) {
    return this.run('upsert_object', objectOf(...object));
  }

  relate(...relation) {
    return this.run('add_relation', relationOf(...relation));
  }

  get(type_name, object_id) {
    return this.run('get_object_by_id', { type_name, object_id });
  }

  find(type_name, filter_criteria = {}) {
    return this.run('find_objects', { type_name, filter_criteria, limit: 1000 });
  }

  /** `direction` is "outgoing" or "incoming". */
  relations(direction, type_name, object_id, relation_type_name) {
    return this.run(`get_${direction}_relations`, { type_name, object_id, relation_type_name });
  }

  query(...components) {
    return this.run('execute_complex_query', { query: { components } });
  }
}

/** The tools for research pages of one client. `always` goes into the arguments of every call. */
export class Notebook {
  constructor(client, always = {}) {
    this.client = client;
    this.always = always;
  }

  run(tool, args) {
    return call(this.client, tool, { ...this.always, ...args });
  }

  write(project, title, text) {
    return this.run('create_research_page', { project, title, text });
  }

  read(page) {
    return this.run('read_research_page', { page });
  }

  list(project) {
    return this.run('list_research', { project });
  }

  /** The titles of the pages that are found. */
  async search(query) {
    return (await this.run('search_research', { query })).pages.map(({ title }) => title);
  }
}
