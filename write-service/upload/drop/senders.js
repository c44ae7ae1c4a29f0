// The two ways in which a file reaches the server.

// As in common/catalog/page_paths.h.
const MAX_BYTES = 64 * 2 ** 20;
const PART_BYTES = 2 ** 20;

/**
 * Rejects with words for the user.
 * @typedef {(file: File, onProgress: (bytes: number) => void) => Promise<{upload: string}>} Sender
 */

/** @type {Sender} From a page of its own, to that page's address. */
function sendByPost(file, onProgress) {
  // Unlike fetch, this reports progress.
  const request = new XMLHttpRequest();
  request.open('POST', `${location.href}&name=${encodeURIComponent(file.name)}`);
  request.setRequestHeader('Content-Type', 'application/octet-stream');
  request.responseType = 'json';
  request.upload.addEventListener('progress', ({ loaded }) => onProgress(loaded));
  return new Promise((resolve, reject) => {
    request.addEventListener('loadend', () => {
      if (request.status === 201) return resolve(request.response.uploads[0]);
      const otherwise =
        request.status === 413
          ? 'A proxy in front of the server takes no file of this size.'
          : 'The connection broke, and nothing of this file was kept.';
      reject(new Error(request.response?.error ?? otherwise));
    });
    request.send(file);
  });
}

/** @param {Blob} blob */
function base64Of(blob) {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.addEventListener('load', () => resolve(String(reader.result).replace(/^.*,/, '')));
    reader.addEventListener('error', () => reject(new Error('The file cannot be read.')));
    reader.readAsDataURL(blob);
  });
}

/**
 * From a chat, whose pages can reach the server only through tools.
 * @type {(host: Host, tree: string) => Sender}
 */
const senderByTool = (host, tree) => async (file, onProgress) => {
  let sent = { upload: '' };
  for (let offset = 0; offset < file.size; offset += PART_BYTES) {
    const end = offset + PART_BYTES;
    const data = await base64Of(file.slice(offset, end));
    const part = {
      tree,
      upload: sent.upload,
      name: file.name,
      offset,
      data,
      last: end >= file.size,
    };
    try {
      sent = dataOf(await host.callTool('add_upload_part', part));
    } catch (error) {
      // If this fails too, the server drops the parts later.
      if (sent.upload)
        host.callTool('upload_files', { tree, discard: sent.upload }).catch(() => {});
      throw error;
    }
    onProgress(end);
  }
  return sent;
};
