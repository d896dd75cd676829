---@meta @native::files
-- host/bind/files.c and outputs.c. Paths are real ones.

---@class Text
local Text = {}

---@return string
function Text:string() end

---@return string
function Text:digest() end

---@param isDocument boolean? Allows the few levels that a document wraps around its values.
---@return any value Nil for bad JSON.
---@return string cause
---@return integer line
---@return integer column
function Text:decode(isDocument) end

---The place of each path in valid JSON, or of its last step that exists. Each call scans the text.
---@param paths (string|integer)[][]
---@return integer[] lines
---@return integer[] columns
function Text:locate(paths) end

function Text:close() end

---@class Output
local Output = {}

---@param bytes string
function Output:write(bytes) end

---@return string? digest
---@return string cause
function Output:finish() end

---What was written to memory. Closes the output.
---@return string
function Output:string() end

---@return string|false|nil digest Of the file to be replaced; false if there is none.
---@return string cause
function Output:inspect() end

---@return boolean renamed
---@return string? trouble
function Output:commit() end

function Output:close() end

local files = {}

---@param path string
---@return Text?
---@return string cause
---@return boolean missing
function files.read(path) end

---@param content string
---@return Text
function files.text(content) end

---@param path string
---@return string?
---@return string cause
function files.digest(path) end

---Absolute, with links followed. The end need not exist.
---@param path string
---@return string?
---@return string cause
function files.resolve(path) end

---@param path string
---@return true?
---@return string cause
function files.syncParent(path) end

---Waits for any other saver of this file.
---@param resolvedPath string
---@return Output?
---@return string cause
---@return boolean missing Its folder is not there.
function files.toFile(resolvedPath) end

---@return Output
function files.toMemory() end

---@return Output
function files.toNowhere() end

return files
