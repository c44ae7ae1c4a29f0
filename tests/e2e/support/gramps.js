// Talks to the real Gramps Web API directly, to arrange trees and to see what they hold.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { grampsXml } from './gramps_xml.js';

export const OLDEST_URL = process.env.GRAMPS_OLDEST_URL;
export const NEWEST_URL = process.env.GRAMPS_NEWEST_URL;
export const BACKENDS = { oldest: OLDEST_URL, newest: NEWEST_URL };

export const SCRATCH_TREE = 'empty-2';

export const TYPES = [
  'people',
  'families',
  'events',
  'places',
  'citations',
  'sources',
  'repositories',
  'notes',
  'tags',
  'media',
];

/** A word that no other test, and no earlier run, has put in a tree. */
export const unique = (prefix = 'x') => prefix + randomBytes(8).toString('hex');

export const personNamed = (first_name, surname) => ({
  primary_name: { first_name, surname_list: [{ surname }] },
});

export class Gramps {
  #url;
  #token;

  constructor(url, token) {
    this.#url = url;
    this.#token = token;
  }

  static async logIn(url, tree = 'sample', role = 'owner') {
    const account = { username: `${tree}-${role}`, password: 'password' };
    const tokens = await new Gramps(url).send('POST', '/token/', account);
    return new Gramps(url, tokens.access_token);
  }

  /** Empties the one tree that tests may empty, and logs in to it. */
  static async clearScratchTree(url) {
    const gramps = await Gramps.logIn(url, SCRATCH_TREE);
    await gramps.send('POST', '/objects/delete/');
    return gramps;
  }

  /** Returns the reply's JSON as `json`, and its count of all matches, if any, as `total`. */
  async exchange(method, path, body) {
    const isFile = typeof body === 'string';
    const response = await fetch(`${this.#url}/api${path}`, {
      method,
      headers: {
        ...(this.#token && { Authorization: `Bearer ${this.#token}` }),
        ...(body && { 'Content-Type': isFile ? 'application/octet-stream' : 'application/json' }),
      },
      body: isFile ? body : JSON.stringify(body),
    });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path} gave ${response.status}: ${text}`);
    const total = response.headers.get('X-Total-Count');
    return { json: text && JSON.parse(text), total: total === null ? undefined : Number(total) };
  }

  async send(method, path, body) {
    return (await this.exchange(method, path, body)).json;
  }

  get(path) {
    return this.send('GET', path);
  }

  /** Returns the handle of the new record. */
  async create(type, object) {
    const handle = unique('h');
    await this.send('POST', `/${type}/`, { handle, ...object });
    return handle;
  }

  /** Adds plain records, as `grampsXml` takes them. Only an empty tree keeps their handles. */
  import(objects) {
    return this.send('POST', '/importers/gramps/file', grampsXml(objects));
  }

  async update(type, handle, changes) {
    const path = `/${type}/${handle}`;
    await this.send('PUT', path, { ...(await this.get(path)), ...changes });
  }

  /** The records of a type whose `column` has this value. */
  async where(type, column, value) {
    const query = { where: [{ column, op: 'eq', value }], select: ['handle', 'gramps_id'] };
    return (await this.send('POST', `/${type}/query/`, query)).items;
  }

  /** Every record of a small tree, by type and handle, without the times of change. */
  async dump() {
    const lists = TYPES.map(async (type) => {
      const records = await this.get(`/${type}/?skipkeys=change`);
      return records.map((record) => [`${type}/${record.handle}`, record]);
    });
    return Object.fromEntries((await Promise.all(lists)).flat());
  }
}
