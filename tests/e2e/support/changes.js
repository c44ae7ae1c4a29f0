import { personNamed, unique } from './gramps.js';

export const create = (type, object, as) => ({ op: 'create', type, object, as });
export const update = (type, handle, fields) => ({ op: 'update', type, handle, ...fields });
export const undo = ({ change_id }) => ({ operations: [{ op: 'undo', change_id }] });

/** A set that adds one person, and a count of how often the tree holds that person. */
export function newcomer(gramps) {
  const surname = unique('Wren');
  return {
    set: { operations: [create('people', personNamed('Ada', surname))] },
    copies: async () => (await gramps.where('people', 'surname', surname)).length,
  };
}
