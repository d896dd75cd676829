-- Writes scene files, and decides whether an existing file may be replaced.

local builders = require("@native::builder")
local document = require("@builtin::assetTypes.scene.shared.document")
local files = require("@native::files")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local native = require("@native::entity")
local storage = require("@builtin::vfs.storage")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local tables = require("@builtin::support.tables")

local writing = {}

---The digest of each file as this host last loaded or saved it.
---@type table<string, string>
local known = {}

---Forgets every file that this host has loaded or saved.
function writing.forget() known = {} end

---@param path string
---@param digest string
---@param layer LayerState?
function writing.remember(path, digest, layer)
  local identity = mounts.identity(path)
  known[identity] = digest
  if layer then
    layer.known[identity] = digest
  end
end

---A layer that has seen the file goes by what it saw, so two layers cannot undo each other's saves.
---@param path string
---@param layer LayerState?
---@return string?
function writing.knownDigest(path, layer)
  local identity = mounts.identity(path)
  return layer and layer.known[identity] or known[identity]
end

---The keys of a world's document other than "entities", as they stand.
---@param world World
---@return table
function writing.header(world)
  local constants = { format = structure.FORMAT, version = structure.VERSION }
  return tables.merged(native.get(world:root(), "extra"), constants)
end

---A builder that keeps everything, for a world that came from a document.
---@param world World
---@return Builder
function writing.verbatim(world) return builders.new(world, {}) end

---The digest of all that would be written but "generator".
---@param builder Builder
---@param header table
---@return string
function writing.bodyDigest(builder, header)
  local output <close> = files.toNowhere()
  local digest, cause = builder:write(header, output)
  return digest or misuse.fail(cause)
end

---The canonical text of a document's world.
---@param world World
---@return string
function writing.text(world)
  local builder <close> = writing.verbatim(world)
  local output <close> = files.toMemory()
  local written, cause = builder:write(writing.header(world), output)
  return written and output:string() or misuse.fail(cause)
end

---Who generated a file, and whether it still is what they wrote. Layout plays no part.
---@param path string
---@param digest string Of the content in question.
---@return table? generator Without its hash.
---@return boolean? intact
local function provenance(path, digest)
  local existing <close> = document.inspect(path)
  local header = not existing:isBroken() and existing.digest == digest and writing.header(existing.world)
  if not header or type(header.generator) ~= "table" then
    return nil
  end
  local builder <close> = writing.verbatim(existing.world)
  local claimed = header.generator.hash
  return header.generator, claimed == writing.bodyDigest(builder, header)
end

---@class WriteOptions
---@field layer LayerState?
---@field overwrite boolean?
---@field expected string? The digest of the content to replace, in place of what the host knows.
---@field advice string? How to go on after a refusal.

---@param path string
---@param existing string
---@param generator table?
---@param options WriteOptions
---@return string?
local function refusal(path, existing, generator, options)
  local expected = options.expected or writing.knownDigest(path, options.layer)
  if options.overwrite or existing == expected then
    return nil
  end
  local wasSeen = expected and expected ~= "" -- a layer notes "" for a file that it must not replace
  local reason, advice = "it already exists, and was not loaded here", "load it first, save under another name"
  if wasSeen then
    reason = "it has changed on disk since it was last loaded or saved here"
    advice = "call world.reload() to bring that in, load it again to give up your changes"
  end
  if generator and generator.hash == nil then
    local author, intact = provenance(path, existing)
    local same = author and author.script == generator.script and author.source == generator.source
    if same and intact then
      return nil
    end
    local other = author and not same and (author.script or author.source)
    reason = other and ("it was written by %s"):format(other)
      or ("it holds work that %s did not write"):format(generator.script or generator.source)
  end
  return ("%s; %s"):format(reason, options.advice or advice .. ", or replace it with { overwrite = true }")
end

---Writes the builder's records under `header`. A "generator" without a hash gets one, and lets
---this write replace what the same generator wrote before.
---@param path string
---@param builder Builder
---@param header table
---@param options WriteOptions
---@return boolean changed
---@return string bodyDigest
function writing.write(path, builder, header, options)
  local body, cause
  local generator = type(header.generator) == "table" and header.generator or nil
  local changed = storage.replace(path, {
    write = function(output)
      body, cause = builder:write(header, output)
      return body, cause
    end,
    refusal = function(existing) return refusal(path, existing, generator, options) end,
    done = function(digest) writing.remember(path, digest, options.layer) end,
  })
  return changed, body
end

return writing
