// The people of a small tree as Gramps gives them, for the parts that score matching.
const FEMALE = 0;

export async function recordsByHandle(api, type) {
  const records = await api.get(`/${type}/?sort=gramps_id`);
  return new Map(records.map((record) => [record.handle, record]));
}

/** Each has `id`, `record`, `given`, `surname`, `parents`, `partners` and `marriedNames`. */
export async function readPeople(api) {
  const people = new Map();
  for (const [handle, record] of await recordsByHandle(api, 'people')) {
    const { first_name, surname_list } = record.primary_name;
    const surnames = surname_list.map(({ surname }) => surname);
    const [given, surname] = [first_name.trim(), surnames.join(' ').trim()];
    people.set(handle, { id: record.gramps_id, record, given, surname });
  }
  const families = await recordsByHandle(api, 'families');
  const couple = (family) =>
    [family?.father_handle, family?.mother_handle].flatMap((handle) => people.get(handle) ?? []);
  for (const person of people.values()) {
    const { parent_family_list, family_list, gender } = person.record;
    person.parents = couple(families.get(parent_family_list[0]));
    person.partners = family_list
      .flatMap((handle) => couple(families.get(handle)))
      .filter((partner) => partner !== person);
    const husbands = gender === FEMALE ? person.partners : [];
    person.marriedNames = husbands
      .map(({ surname }) => surname)
      .filter((surname) => surname && surname !== person.surname);
  }
  return [...people.values()];
}

/** Whether both a given name and a surname are known. */
export const isNamed = ({ given, surname }) =>
  [given, surname].every((part) => /\p{L}{2}/u.test(part) && !/unknown|\?/i.test(part));
