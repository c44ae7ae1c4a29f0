// Which rights each role, scope and option of a key gives, and which each tool needs.
import { create } from './changes.js';
import { unique } from './gramps.js';
import { between, objectOf, property, relationOf } from './notebook.js';
import { savedSnapshots } from './tool_snapshots.js';

/** To use what goes through the privacy view. */
export const VIEW = 'view';
/** To use the tools that pass on Gramps' own answers. */
export const READ = 'read';
export const [CREATE, EXTEND, WRITE] = ['create', 'extend', 'write'];
export const [HISTORY, NOTEBOOK, KEEP_RECORDS] = ['history', 'notebook', 'keep records'];

const READING = [VIEW, HISTORY, READ];
export const ALL = [...READING, CREATE, EXTEND, WRITE, NOTEBOOK, KEEP_RECORDS];

export const OF_ROLE = {
  guest: [VIEW],
  member: [...READING, NOTEBOOK],
  contributor: [...READING, NOTEBOOK, CREATE, KEEP_RECORDS],
  editor: ALL,
  owner: ALL,
  admin: ALL,
};

export const OF_SCOPE = {
  read: READING,
  add: [...READING, CREATE, EXTEND],
  write: [...READING, CREATE, EXTEND, WRITE],
  notebook: [...READING, NOTEBOOK, KEEP_RECORDS],
};

export const LEFT_BY_OPTION = {
  '--hide-private': [VIEW, NOTEBOOK, KEEP_RECORDS],
  '--hide-living': ALL.filter((right) => right !== READ),
};

export const note = () => ({ operations: [create('notes', { text: unique() })] });

const NO_FILE = /is a person, and a media/;
const READ_ONLY = /read-only/;
const ada = (ids) => ({ type_name: 'Person', object_id: ids.ada });
const adaAndEve = (ids) => between('ASSOCIATED_WITH', ids.ada, ids.eve);
const newType = (more) => ({ name: unique('T'), properties: [property('text')], ...more });
const ENDS = { source_object_type_names: ['Person'], target_object_type_names: ['Person'] };

/**
 * By tool, `args` with which it works, or else gives its own `complaint`. `ids` names records of the
 * tree. A tool that is not here is called without arguments.
 */
const CALLS = {
  list_trees: { needs: VIEW, treeless: true },
  list_objects: { args: () => ({ object_type: 'notes', pagesize: 1 }) },
  get_object: { args: (ids) => ({ object_type: 'people', handle: ids.ada }) },
  query_objects: { args: () => ({ object_type: 'notes', limit: 1 }) },
  get_search: { args: () => ({ query: 'Nobody' }) },
  get_relation: { args: (ids) => ({ handle1: ids.ada, handle2: ids.eve }) },
  get_relations: { args: (ids) => ({ handle1: ids.ada, handle2: ids.eve }) },
  get_person_timeline: { args: (ids) => ({ handle: ids.ada }) },
  get_family_timeline: { args: (ids) => ({ handle: ids.family }) },

  apply_changes: { args: () => ({ ...note(), dry_run: true }) },
  confirm_changes: { onCard: ({ token }) => ({ token, cancel: true }) },
  revise_card: { onCard: ({ token }) => ({ token }) },
  view_card_scan: {
    onCard: ({ token }) => ({ token, media: 'none', page: 1, region: [0, 0, 9, 9] }),
    complaint: /no such scan/,
  },
  add_upload_part: {
    inApps: true,
    args: () => ({ data: btoa('?'), last: true }),
    complaint: /not that of a picture/,
  },
  get_outcome: { args: () => ({ change_id: 'none' }), complaint: /no change set/ },
  get_card: { onCard: ({ id, key }) => ({ card_id: id, key }) },

  find_people: { args: () => ({ name: 'Ada', limit: 1 }) },
  describe: { args: (ids) => ({ id: ids.ada }) },
  get_lineage: { args: (ids) => ({ person: ids.ada }) },
  trace_kinship: { args: (ids) => ({ person1: ids.ada, person2: ids.eve }) },
  place_dna_match: { args: (ids) => ({ matches: [{ person: ids.ada, cm: 850 }] }) },
  check_tree: { args: (ids) => ({ person: ids.ada }) },
  get_history: { needs: HISTORY, args: (ids) => ({ id: ids.ada, limit: 1 }) },

  search_library: { args: () => ({ query: 'Nobody' }) },
  read_document: { args: (ids) => ({ media: ids.ada }), complaint: NO_FILE },
  view_media: { args: (ids) => ({ media: ids.ada }), complaint: NO_FILE },

  search_research: { args: () => ({ query: 'Nobody' }) },
  read_research_page: { args: () => ({ page: 'Lost' }), complaint: /"Lost"/ },
  dismiss_finding: {
    needs: KEEP_RECORDS,
    args: () => ({ key: 'none' }),
    complaint: /Give a `reason`/,
  },
  add_bookmark: { args: (ids) => ({ id: ids.ada }) },
  create_research_page: {
    args: () => ({ project: 'Wrens', title: 'Ada', text: 'A lead.' }),
  },

  records_get_object_type: { args: () => ({ type_name: 'Person' }) },
  records_get_relation_type: { args: () => ({ type_name: 'CHILD_OF' }) },
  records_get_object_by_id: { args: ada },
  records_find_objects: { args: () => ({ type_name: 'Source', limit: 1 }) },
  records_get_relation: { args: adaAndEve },
  records_get_outgoing_relations: { args: ada },
  records_get_incoming_relations: { args: ada },
  records_search_similar_objects: { args: ada },
  records_execute_complex_query: {
    args: () => ({ query: { components: [{ object_type_name: 'Source' }] } }),
  },
  records_create_object_type: { args: () => ({ object_type_def: newType() }) },
  records_create_relation_type: {
    args: () => ({ relation_type_def: newType(ENDS) }),
  },
  ...Object.fromEntries(
    Object.entries({
      records_delete_object_type: () => ({ type_name: 'Person' }),
      records_delete_relation_type: () => ({ type_name: 'CHILD_OF' }),
      records_upsert_object: () => objectOf('Person', {}),
      records_delete_object: ada,
      records_add_relation: (ids) => relationOf('CHILD_OF', ids.ada, ids.eve),
      records_delete_relation: adaAndEve,
    }).map(([name, args]) => [name, { args, complaint: READ_ONLY }]),
  ),
};

const OF_TOOLSET = {
  read: READ,
  write: CREATE,
  research: VIEW,
  library: VIEW,
  dna: VIEW,
  notebook: NOTEBOOK,
};

function rowFor({ toolset, definition: { name, annotations, inputSchema } }) {
  const needs = OF_TOOLSET[toolset] ?? (annotations.readOnlyHint ? NOTEBOOK : KEEP_RECORDS);
  // Rights are checked before arguments, so this complaint shows that the call was let in.
  const bareCall = { args: () => ({}), complaint: inputSchema.required && /is required/ };
  return [name, { needs, ...(CALLS[name] ?? bareCall) }];
}

/** Every tool, with the right that it `needs` and how to call it. */
export const TOOLS = Object.fromEntries(Object.values(savedSnapshots().snapshots).map(rowFor));

/** What each resource and prompt needs, by its name. */
export const RESOURCES = {
  'gramps-goql-spec': READ,
  'gramps-schema': CREATE,
  tree: VIEW,
  record: VIEW,
  'research-project': NOTEBOOK,
  'research-page': NOTEBOOK,
};
export const PROMPTS = {
  plan_research: VIEW,
  answer_from_my_tree: VIEW,
  enter_record: CREATE,
  write_biography: VIEW,
};
