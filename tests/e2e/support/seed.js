// Invented families, put straight into Gramps. Records are known by ids that the test chooses.
const CLASSES = ['Tag', 'Note', 'Media', 'Repository', 'Source', 'Citation', 'Place', 'Event'];
const IN_ORDER = [...CLASSES, 'Person', 'Family'];

export const [FEMALE, MALE] = [0, 1];

export const handleOf = (id) => `h${id}`;
export const refTo = (id, more) => ({ ref: handleOf(id), ...more });

export const on = (year, month = 0, day = 0) => ({ dateval: [day, month, year, false] });
export const about = (year) => ({ ...on(year), modifier: 3 });
export const inWords = (text) => ({ ...on(0), modifier: 6, text });

/** The last word is the surname. */
export function nameOf(words, more) {
  const given = words.split(' ');
  const surname = given.pop();
  return { first_name: given.join(' '), surname_list: [{ surname }], ...more };
}

export class Seed {
  objects = [];

  /** This and the following return the handle. */
  add(_class, id, fields) {
    const handle = handleOf(id);
    this.objects.push({ _class, handle, [_class === 'Tag' ? 'name' : 'gramps_id']: id, ...fields });
    return handle;
  }

  note(id, string, more) {
    return this.add('Note', id, { text: { string }, ...more });
  }

  place(id, value, more) {
    return this.add('Place', id, { name: { value }, ...more });
  }

  /** `date` is a year or a date. */
  event(id, type, date, more) {
    const dated = date && { date: typeof date === 'number' ? on(date) : date };
    return this.add('Event', id, { type, ...dated, ...more });
  }

  /** `born` and `died` date the events `<id>-birth` and `<id>-death`; `birth` and `death` add. */
  person(id, name, { born, birth, died, death, event_ref_list = [], ...more } = {}) {
    const vital = [
      (born || birth) && this.event(`${id}-birth`, 'Birth', born, birth),
      (died || death) && this.event(`${id}-death`, 'Death', died, death),
    ];
    const own = vital.filter(Boolean);
    return this.add('Person', id, {
      primary_name: typeof name === 'string' ? nameOf(name) : name,
      event_ref_list: [...own.map((ref) => ({ ref })), ...event_ref_list],
      birth_ref_index: own.indexOf(vital[0]),
      death_ref_index: own.indexOf(vital[1]),
      ...more,
    });
  }

  /** A child is an id, or what `refTo` gives. */
  family(id, father, mother, children = [], more = {}) {
    return this.add('Family', id, {
      type: 'Married',
      ...(father && { father_handle: handleOf(father) }),
      ...(mother && { mother_handle: handleOf(mother) }),
      child_ref_list: children.map((child) => (typeof child === 'string' ? refTo(child) : child)),
      ...more,
    });
  }

  plantIn(gramps) {
    const sorted = IN_ORDER.flatMap((name) => this.objects.filter(({ _class }) => _class === name));
    return gramps.send('POST', '/objects/', sorted);
  }
}
