// Sends files to an upload address.
import assert from 'node:assert/strict';
import { call } from './clients.js';

export const addressOf = async (client) => (await call(client, 'upload_files')).upload_url;
export const waiting = async (client) => (await call(client, 'upload_files')).uploads;

/** Posts files, by name, as a form. Returns the reply's `status`, `uploads` and `error`. */
export async function post(address, files) {
  const body = new FormData();
  for (const [name, bytes] of Object.entries(files)) body.append('file', new Blob([bytes]), name);
  const response = await fetch(address, { method: 'POST', body });
  return { status: response.status, ...(await response.json()) };
}

/** Uploads a file that must be accepted, and returns its id. */
export async function drop(client, name, bytes) {
  const { status, uploads, error } = await post(await addressOf(client), { [name]: bytes });
  assert.equal(status, 201, error);
  return uploads[0].upload;
}

export const filing = (upload, object) => ({
  op: 'create',
  type: 'media',
  upload,
  as: 'scan',
  object,
});
