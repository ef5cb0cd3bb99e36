#include "matcher/stale/roster.h"

#include "matcher/ir/guid.h"
#include "matcher/stale/names.h"

static void index_descriptors(Arena *arena, Roster *roster)
{
    vec_each (descriptor, &roster->module->probe_descriptors) {
        IdEntry *entry = idmap_insert(arena, &roster->descriptors, descriptor->guid, NULL);
        if (!entry->value)
            entry->value = descriptor;
    }
}

static Member member_new(const Roster *roster, const IrFunction *function)
{
    bool keep_unique = roster->profile->keep_unique;
    Member member = {function, name_own(function, keep_unique),
                     suffix_trim(function->name, keep_unique)};
    if (function->is_definition && roster->profile->traits.probe_based)
        member.descriptor = idmap_get(&roster->descriptors, guid_of(member.own_name));
    return member;
}

static IdEntry *add_symbol(Arena *arena, Roster *roster, Str name, bool *added)
{
    return idmap_insert(arena, &roster->symbols, loaded_text_key(roster->profile, name), added);
}

/* A plain name outranks another function's own name, and either outranks an equivalent. */
static void index_symbols(Arena *arena, Roster *roster, SampleRemapper *remapper)
{
    bool added;
    vec_each (member, &roster->members) {
        if (member->own_name.len == 0 || member->own_name.len == member->ir->name.len)
            continue;
        IdEntry *entry = add_symbol(arena, roster, member->own_name, &added);
        entry->value = added ? member : NULL;
    }
    vec_each (member, &roster->members) {
        if (member->ir->name.len > 0)
            add_symbol(arena, roster, member->ir->name, NULL)->value = member;
        Str equivalent = remapper ? sample_remapper_find(remapper, member->own_name) : (Str){0};
        if (equivalent.len == 0)
            continue;
        IdEntry *entry = add_symbol(arena, roster, equivalent, &added);
        if (added)
            entry->value = member;
    }
}

Roster roster_new(Arena *arena, const IrModule *module, const LoadedProfile *profile,
                  SampleRemapper *remapper)
{
    Roster roster = {module, profile};
    index_descriptors(arena, &roster);
    vec_reserve(arena, &roster.members, module->functions.len);
    vec_each (function, &module->functions)
        vec_push(arena, &roster.members, member_new(&roster, *function));
    index_symbols(arena, &roster, remapper);
    return roster;
}

const IrProbeDescriptor *roster_descriptor(const Roster *roster, const SampleRecord *record)
{
    return idmap_get(&roster->descriptors, sample_name_guid(record->name));
}

const SampleRecord *roster_own_record(const Roster *roster, const Member *member)
{
    return sample_find_function(&roster->profile->flat, sample_name(member->own_name));
}

IdMap roster_by_profile_name(Arena *arena, const Roster *roster)
{
    IdMap members = {0};
    vec_each (symbol, &roster->symbols)
        if (symbol->value && !member_is_renamed(symbol->value))
            idmap_insert(arena, &members, symbol->key, NULL)->value = symbol->value;
    vec_each (member, &roster->members) {
        if (!member_is_renamed(member))
            continue;
        uint64_t key = loaded_key(roster->profile, member->rename.from);
        IdEntry *entry = idmap_insert(arena, &members, key, NULL);
        if (!entry->value)
            entry->value = member;
    }
    return members;
}

bool member_is_eligible(const Member *member)
{
    return member->ir->is_definition &&
           ir_function_attribute(member->ir, STR("use-sample-profile"), NULL);
}

bool member_checksum_differs(const Member *member, const SampleRecord *record)
{
    /* An imported body may not be the one that the descriptor was made for. */
    if (!member->descriptor || member_is_imported(member))
        return ir_function_attribute(member->ir, STR("profile-checksum-mismatch"), NULL);
    return member->descriptor->checksum != record->checksum;
}
